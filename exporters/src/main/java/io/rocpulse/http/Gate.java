package io.rocpulse.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rocpulse.credentials.CredentialException;
import io.rocpulse.credentials.Tls;
import io.rocpulse.credentials.Watched;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;

/** Options, and the credentials that they name: decides who is answered. For one thread at a time. */
public final class Gate {
    private final HttpOptions options;
    private final Optional<Watched<Tls>> tls;
    private final Optional<Watched<Secret>> token;
    private final Optional<Watched<Secret>> password;

    public Gate(HttpOptions options, LongSupplier nanoClock) throws CredentialException {
        this.options = options;
        tls = options.encrypted()
                ? Optional.of(new Watched<>(options.tls().paths(), () -> Tls.forServer(options.tls()), nanoClock))
                : Optional.empty();
        token = watch("", options.tokenFile(), nanoClock);
        password = watch(
                options.basicAuth().map(basic -> basic.username() + ":").orElse(""),
                options.basicAuth().map(HttpOptions.BasicAuth::passwordFile),
                nanoClock);
    }

    public Optional<Instant> certificateExpiry() {
        return tls.flatMap(watched -> watched.current().expiry());
    }

    HttpOptions options() {
        return options;
    }

    /** A client certificate is asked for, not demanded: Kubernetes's probes cannot show one. */
    SSLEngine newEngine() {
        SSLEngine engine = tls.orElseThrow().current().context().createSSLEngine();
        engine.setUseClientMode(false);
        engine.setWantClientAuth(options.tls().authorities().isPresent());
        return engine;
    }

    /**
     * The answer for a client that may not see this route.
     *
     * @param authorization the header, or empty
     */
    Optional<Response> refusal(Route route, Optional<SSLSession> session, String authorization) {
        if (options.encrypted() && session.isEmpty()) {
            return Optional.of(Response.text(400, "this port speaks HTTPS"));
        }
        if (route.open()) {
            return Optional.empty();
        }
        if (options.tls().authorities().isPresent()
                && session.filter(Gate::certified).isEmpty()) {
            return Optional.of(Response.text(403, "a client certificate from a trusted authority is required"));
        }
        if (options.asksForSecret() && !admits(authorization)) {
            String challenge = password.isPresent() ? "Basic realm=\"rocpulse\", charset=\"UTF-8\"" : "Bearer";
            return Optional.of(
                    Response.text(401, "credentials are missing or wrong").with("WWW-Authenticate", challenge));
        }
        return Optional.empty();
    }

    private boolean admits(String authorization) {
        int space = authorization.indexOf(' ');
        String scheme = authorization.substring(0, Math.max(space, 0));
        // Netty gives a header's bytes as one character each.
        byte[] offered = authorization.substring(space + 1).strip().getBytes(ISO_8859_1);
        if (scheme.equalsIgnoreCase("Bearer") && token.isPresent()) {
            return token.get().current().matches(offered);
        }
        try {
            return scheme.equalsIgnoreCase("Basic")
                    && password.isPresent()
                    && password.get().current().matches(Base64.getDecoder().decode(offered));
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
    }

    private static boolean certified(SSLSession session) {
        try {
            return session.getPeerCertificates().length > 0;
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static Optional<Watched<Secret>> watch(String prefix, Optional<Path> file, LongSupplier nanoClock)
            throws CredentialException {
        return file.isEmpty()
                ? Optional.empty()
                : Optional.of(new Watched<>(List.of(file.get()), () -> new Secret(prefix, file.get()), nanoClock));
    }
}
