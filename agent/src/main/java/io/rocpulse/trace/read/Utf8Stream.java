package io.rocpulse.trace.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;

/** Text in any encoding as UTF-8 bytes, so that one scanner serves all. */
final class Utf8Stream extends InputStream {
    private final Reader text;
    private final char[] chars = new char[8192];
    private ByteArrayInputStream encoded = new ByteArrayInputStream(new byte[0]);

    Utf8Stream(Reader text) {
        this.text = text;
    }

    @Override
    public int read() throws IOException {
        return fill() ? encoded.read() : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return fill() ? encoded.read(bytes, offset, length) : -1;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private boolean fill() throws IOException {
        if (encoded.available() > 0) {
            return true;
        }
        int count = text.read(chars, 0, chars.length - 1);
        if (count < 0) {
            return false;
        }
        if (Character.isHighSurrogate(chars[count - 1])) {
            count += Math.max(0, text.read(chars, count, 1));
        }
        encoded = new ByteArrayInputStream(new String(chars, 0, count).getBytes(UTF_8));
        return true;
    }
}
