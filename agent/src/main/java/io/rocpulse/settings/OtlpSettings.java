package io.rocpulse.settings;

import io.rocpulse.credentials.TlsFiles;
import io.rocpulse.otlp.OtlpOptions;
import io.rocpulse.otlp.OtlpOptions.Protocol;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the {@code otlp} block. */
final class OtlpSettings {
    /** Ends a URL to which no path may be added. */
    static final String AS_IT_IS = "#";

    private static final String METRICS_PATH = "/v1/metrics";
    /** {@link URI} itself finds no host in a name with an underscore, which Compose gives to containers. */
    private static final Pattern AUTHORITY = Pattern.compile("(?:[\\w.-]+|\\[.+])(?::([1-9]\\d{0,4}))?");

    private static final int LAST_PORT = 65_535;

    private OtlpSettings() {}

    /** Empty without an endpoint. The other keys are checked all the same. */
    static Optional<OtlpOptions> read(Section otlp) {
        Protocol protocol =
                otlp.choice("protocol", Map.of("http/protobuf", Protocol.HTTP_PROTOBUF, "grpc", Protocol.GRPC));
        Duration interval = otlp.duration("interval", Duration.ofMillis(100), Duration.ofHours(1));
        Duration timeout = otlp.duration("timeout", Duration.ofMillis(100), Duration.ofMinutes(5));
        boolean gzip = otlp.choice("compression", Map.of("none", false, "gzip", true));
        Map<String, String> headers = headers(otlp);
        Map<String, String> resource = otlp.textsByName("resource-attributes");
        TlsFiles tls = ExportSettings.tlsFiles(otlp.section("tls"), "ca-file");
        return otlp.optionalText("endpoint").map(endpoint -> {
            URI url = url(otlp, endpoint.strip(), protocol);
            if (url.getScheme().equals("http") && !tls.equals(TlsFiles.NONE)) {
                throw otlp.invalid("endpoint", "must start with https:// when otlp.tls names files");
            }
            return new OtlpOptions(url, protocol, interval, timeout, gzip, headers, resource, tls);
        });
    }

    private static Map<String, String> headers(Section otlp) {
        Map<String, String> headers = otlp.textsByName("headers");
        headers.forEach((name, value) -> {
            if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[ -~]*")) {
                throw otlp.invalid("headers", "may hold only printable ASCII, and no space or colon in a name");
            }
        });
        return headers;
    }

    private static URI url(Section otlp, String endpoint, Protocol protocol) {
        URI given;
        try {
            given = new URI(endpoint);
        } catch (URISyntaxException e) {
            throw notAUrl(otlp);
        }
        String scheme = String.valueOf(given.getScheme()).toLowerCase(Locale.ROOT);
        String authority = Objects.requireNonNullElse(given.getRawAuthority(), "");
        if (authority.contains("@")) {
            throw otlp.invalid("endpoint", "may not hold a user or password; send Authorization in otlp.headers");
        }
        Matcher hostAndPort = AUTHORITY.matcher(authority);
        if (!scheme.matches("https?")
                || !hostAndPort.matches()
                || (hostAndPort.group(1) != null && Integer.parseInt(hostAndPort.group(1)) > LAST_PORT)) {
            throw notAUrl(otlp);
        }
        String origin = scheme + "://" + authority;
        if (protocol == Protocol.GRPC) {
            return URI.create(origin);
        }
        String path = given.getRawPath();
        if (!endpoint.endsWith(AS_IT_IS) && !path.endsWith(METRICS_PATH)) {
            path = path.replaceFirst("/$", "") + METRICS_PATH;
        }
        return URI.create(origin + path + (given.getRawQuery() == null ? "" : "?" + given.getRawQuery()));
    }

    private static SettingsException notAUrl(Section otlp) {
        return otlp.invalid(
                "endpoint", "must be a URL that starts with http:// or https://, such as http://collector:4318");
    }
}
