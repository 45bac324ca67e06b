package io.rocpulse.trace.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.rocpulse.trace.TraceInput;
import io.rocpulse.trace.sum.BadInput;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;

/** An input's bytes: unpacked, in UTF-8 with no byte order mark, and no longer than the limit. */
final class Content extends InputStream {
    private static final int BUFFER = 1 << 16;
    private static final int PEEK = 512;
    private static final String SQLITE_MAGIC = "SQLite format 3\0";

    /** In the order of how much they say about the same records. */
    enum Format {
        JSON,
        ROCPD,
        CSV,
        EMPTY,
        ARCHIVE
    }

    private final Bounded bounded;
    private final PushbackInputStream in;
    private final boolean packed;
    private final Format format;
    private boolean exhausted;

    /** @param progress hears of each number of bytes taken from the file itself */
    static Content open(TraceInput input, long mostBytes, LongConsumer progress) throws IOException {
        InputStream raw = input.opener().open();
        try {
            return new Content(new Bounded(raw, mostBytes, progress), mostBytes);
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    private Content(Bounded raw, long mostBytes) throws IOException {
        PushbackInputStream file = new PushbackInputStream(raw, PEEK);
        packed = peek(file).startsWith("\u001f\u008b");
        bounded = packed ? new Bounded(new GZIPInputStream(file, BUFFER), mostBytes, bytes -> {}) : raw;
        in = asUtf8(packed ? new PushbackInputStream(bounded, PEEK) : file);
        format = formatOf(peek(in));
    }

    Format format() {
        return format;
    }

    boolean isPacked() {
        return packed;
    }

    /** Whether gzip data ended early. */
    boolean isCutOff() {
        return bounded.cutOff;
    }

    /** Whether a reader has asked for more than there was. */
    boolean isExhausted() {
        return exhausted;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = in.read(bytes, offset, length);
        exhausted = read < 0;
        return read;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private static Format formatOf(String start) {
        if (start.startsWith(SQLITE_MAGIC)) {
            return Format.ROCPD;
        }
        if (start.startsWith("PK\3\4") || start.startsWith("ustar", 257)) {
            return Format.ARCHIVE;
        }
        String text = start.strip();
        if (text.isEmpty() && start.length() < PEEK) {
            return Format.EMPTY;
        }
        boolean object = text.startsWith("{") && !text.substring(1).strip().matches("(?s)[^\"}].*");
        return object ? Format.JSON : Format.CSV;
    }

    private static PushbackInputStream asUtf8(PushbackInputStream in) throws IOException {
        String start = peek(in);
        if (start.startsWith("\u00ef\u00bb\u00bf")) {
            in.skipNBytes(3);
            return in;
        }
        boolean marked = start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff");
        boolean littleEndian = start.startsWith("\u00ff\u00fe") || hasZerosFrom(start, 1);
        if (!marked && !littleEndian && !hasZerosFrom(start, 0)) {
            return in;
        }
        in.skipNBytes(marked ? 2 : 0);
        return new PushbackInputStream(
                new Utf8Stream(new InputStreamReader(in, littleEndian ? UTF_16LE : UTF_16BE)), PEEK);
    }

    /** UTF-16 text in Latin letters has a zero in every second byte. */
    private static boolean hasZerosFrom(String start, int offset) {
        return start.length() >= 4
                && start.charAt(offset) == 0
                && start.charAt(offset + 2) == 0
                && start.charAt(1 - offset) != 0;
    }

    private static String peek(PushbackInputStream in) throws IOException {
        byte[] start = in.readNBytes(PEEK);
        in.unread(start);
        return new String(start, ISO_8859_1);
    }

    /** Enforces the size limit, and turns gzip's early end into a plain one. */
    private static final class Bounded extends FilterInputStream {
        private final long mostBytes;
        private final LongConsumer progress;
        private long count;
        private boolean cutOff;

        Bounded(InputStream in, long mostBytes, LongConsumer progress) {
            super(in);
            this.mostBytes = mostBytes;
            this.progress = progress;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read;
            try {
                read = in.read(bytes, offset, length);
            } catch (EOFException e) {
                cutOff = true;
                return -1;
            }
            count += Math.max(read, 0);
            if (count > mostBytes) {
                throw tooLarge(mostBytes);
            }
            progress.accept(Math.max(read, 0));
            return read;
        }

        /** Only gzip asks, to decide whether to look for a further member. It always should, and a pipe cannot say. */
        @Override
        public int available() {
            return 1;
        }
    }

    static BadInput tooLarge(long mostBytes) {
        return BadInput.of("it holds more than the limit of " + (mostBytes >> 30) + " GiB; record a shorter time");
    }
}
