package io.rocpulse.http;

import java.time.Duration;

/**
 * How the server listens, and whom it answers.
 *
 * @param idleTimeout how long a client may take to send its next request, or to read one answer
 */
public record HttpOptions(ListenAddress listen, int maxConnections, Duration idleTimeout) {}
