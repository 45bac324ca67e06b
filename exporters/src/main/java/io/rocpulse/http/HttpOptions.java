package io.rocpulse.http;

import io.rocpulse.credentials.TlsFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * How the server listens, and whom it answers. With both a token and a password, either will do.
 *
 * @param idleTimeout how long a client may take to send its next request, or to read one answer
 * @param tls with an identity, HTTPS only; with authorities as well, only for clients that they certified
 */
public record HttpOptions(
        ListenAddress listen,
        int maxConnections,
        Duration idleTimeout,
        TlsFiles tls,
        Optional<Path> tokenFile,
        Optional<BasicAuth> basicAuth) {
    public record BasicAuth(String username, Path passwordFile) {}

    public boolean encrypted() {
        return tls.identity().isPresent();
    }

    public boolean asksForSecret() {
        return tokenFile.isPresent() || basicAuth.isPresent();
    }
}
