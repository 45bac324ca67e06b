package io.rocpulse.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** An answer. It never changes, so one may be sent to many clients at once. */
public final class Response {
    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;

    private Response(int status, Map<String, String> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    /** @param body becomes the response's own */
    public static Response ok(String contentType, byte[] body) {
        return new Response(200, Map.of("Content-Type", contentType), body);
    }

    public static Response text(int status, String line) {
        return new Response(status, Map.of("Content-Type", "text/plain; charset=utf-8"), (line + "\n").getBytes(UTF_8));
    }

    public Response with(String header, String value) {
        return with(header, value, body);
    }

    public Response gzipped() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream(body.length / 8);
        try (GZIPOutputStream out = new FastGzip(packed)) {
            out.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return with("Content-Encoding", "gzip", packed.toByteArray());
    }

    public int status() {
        return status;
    }

    public Map<String, String> headers() {
        return headers;
    }

    public ByteBuffer body() {
        return ByteBuffer.wrap(body).asReadOnlyBuffer();
    }

    byte[] sharedBody() {
        return body;
    }

    private Response with(String header, String value, byte[] newBody) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Response(status, Map.copyOf(more), newBody);
    }

    /** On metrics, the usual level takes three times as long to save another 2% of the original. */
    private static final class FastGzip extends GZIPOutputStream {
        private static final int BUFFER_BYTES = 8192;

        FastGzip(ByteArrayOutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
