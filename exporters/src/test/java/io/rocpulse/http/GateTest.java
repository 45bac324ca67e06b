package io.rocpulse.http;

import static io.rocpulse.http.TestServer.ANY_PORT;
import static io.rocpulse.http.TestServer.PATIENCE;
import static io.rocpulse.http.TestServer.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rocpulse.credentials.TestIdentity;
import io.rocpulse.credentials.TlsFiles;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateTest {
    private static final String OK = "HTTP/1.1 200";
    private static final long SECOND = 1_000_000_000;

    @TempDir
    Path folder;

    @Test
    void eitherSecretOpensAllButTheProbesNeedNone() throws Exception {
        Path token = Files.writeString(folder.resolve("token"), "t0ken\n");
        Path password = Files.writeString(folder.resolve("password"), "pä:ss\r\n");
        try (TestServer http = new TestServer(new HttpOptions(
                ANY_PORT,
                64,
                PATIENCE,
                TlsFiles.NONE,
                Optional.of(token),
                Optional.of(new HttpOptions.BasicAuth("me", password))))) {
            assertThat(http.exchange(get("/healthz"))).startsWith(OK);
            assertThat(http.exchange(get("/metrics")))
                    .startsWith("HTTP/1.1 401")
                    .contains("WWW-Authenticate: Basic");
            for (String right : List.of("Bearer t0ken", "bearer  t0ken", basic("me:pä:ss"))) {
                assertThat(http.exchange(get("/metrics", "Authorization: " + right)))
                        .as(right)
                        .startsWith(OK);
            }
            for (String wrong : List.of(
                    "Bearer", "t0ken", "Bearer t0ke", "Bearer t0kenn", "Basic !", basic("t0ken"), basic("you:pä:ss"))) {
                assertThat(http.exchange(get("/metrics", "Authorization: " + wrong)))
                        .as(wrong)
                        .startsWith("HTTP/1.1 401");
            }

            Files.writeString(token, "renewed");
            http.nanos.addAndGet(SECOND);

            assertThat(http.exchange(get("/metrics", "Authorization: Bearer t0ken")))
                    .startsWith("HTTP/1.1 401");
            assertThat(http.exchange(get("/metrics", "Authorization: Bearer renewed")))
                    .startsWith(OK);
        }
    }

    @Test
    void aRenewedCertificateIsUsedOnceItsKeyHasArrived() throws Exception {
        TestIdentity served = TestIdentity.create(folder, "served");
        TlsFiles trustingOld =
                new TestIdentity(Files.copy(served.certificate(), folder.resolve("old")), served.key()).trusted();
        TestIdentity renewed = TestIdentity.create(folder, "renewed-for-longer");
        try (TestServer http = new TestServer(encrypted(served.shown()))) {
            assertThat(http.exchange(trustingOld, get("/large"))).hasSizeGreaterThan(TestServer.LARGE_BYTES);

            Files.copy(renewed.certificate(), served.certificate(), REPLACE_EXISTING);
            http.nanos.addAndGet(SECOND);
            assertThat(http.exchange(trustingOld, get("/metrics"))).startsWith(OK);

            Files.writeString(served.key(), "renewed\n" + Files.readString(renewed.key()));
            http.nanos.addAndGet(SECOND);
            assertThat(http.exchange(renewed.trusted(), get("/metrics"))).startsWith(OK);
            assertThatThrownBy(() -> http.exchange(trustingOld, get("/metrics")))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void onlyCertifiedClientsGetPastTheProbes() throws Exception {
        TestIdentity server = TestIdentity.create(folder, "server");
        TestIdentity client = TestIdentity.create(folder, "client");
        TestIdentity namesake = TestIdentity.create(Files.createDirectory(folder.resolve("other")), "client");
        try (TestServer http = new TestServer(encrypted(server.shownTrusting(client)))) {
            assertThat(http.exchange(client.shownTrusting(server), get("/metrics")))
                    .startsWith(OK);
            assertThat(http.exchange(server.trusted(), get("/metrics"))).startsWith("HTTP/1.1 403");
            assertThat(http.exchange(server.trusted(), get("/healthz"))).startsWith(OK);
            assertThat(http.exchange(get("/metrics")))
                    .startsWith("HTTP/1.1 400")
                    .endsWith("speaks HTTPS\n");
            assertThatThrownBy(() -> http.exchange(namesake.shownTrusting(server), get("/metrics")))
                    .isInstanceOf(IOException.class);
            await().atMost(PATIENCE).until(() -> http.dropped("tls") == 1);
        }
    }

    @Test
    void switchingTlsOnEndsPlainConnections() throws Exception {
        TestIdentity server = TestIdentity.create(folder, "server");
        try (TestServer http = new TestServer(TestServer.plain(ANY_PORT, 64, PATIENCE))) {
            Socket kept = http.open("GET /metrics HTTP/1.1\r\n\r\n");
            assertThat(kept.getInputStream().read()).isEqualTo('H');

            http.server.change(new Gate(encrypted(server.shown()), http.nanos::get));

            assertThat(new String(kept.getInputStream().readAllBytes(), UTF_8)).endsWith("power_watts 1\n");
            assertThat(http.exchange(server.trusted(), get("/metrics"))).startsWith(OK);
        }
    }

    @Test
    void aFileWithMoreThanTheSecretIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "# the token\nt0ken\n");

        assertThatThrownBy(() -> new Secret("", file)).hasMessage(file + " must hold the secret alone, on one line");
    }

    private static HttpOptions encrypted(TlsFiles tls) {
        return new HttpOptions(ANY_PORT, 64, PATIENCE, tls, Optional.empty(), Optional.empty());
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
