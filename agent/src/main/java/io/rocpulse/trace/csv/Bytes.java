package io.rocpulse.trace.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.trace.sum.Hashes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Works on eight bytes at a time, which the JVM's quick compiler does not do for a plain loop. */
final class Bytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Bytes() {}

    /** The first place of the byte, or {@code to}. */
    static int indexOf(byte[] bytes, int from, int to, byte wanted) {
        long pattern = ONES * wanted;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long difference = (long) WORDS.get(bytes, at) ^ pattern;
            long zeroBytes = (difference - ONES) & ~difference & HIGH_BITS;
            if (zeroBytes != 0) {
                return at + (Long.numberOfTrailingZeros(zeroBytes) >>> 3);
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    static long hash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = Hashes.mix(hash, (long) WORDS.get(bytes, at));
        }
        long tail = 0;
        for (; at < to; at++) {
            tail = tail << 8 | (bytes[at] & 0xff);
        }
        return Hashes.mix(Hashes.mix(hash, tail), 0);
    }

    /** UTF-8, or else the code page in which Windows saves western text. */
    static String text(byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, UTF_8);
        if (text.indexOf(0xFFFD) < 0 || Arrays.equals(text.getBytes(UTF_8), Arrays.copyOfRange(bytes, from, to))) {
            return text;
        }
        return new String(bytes, from, to - from, Charset.forName("windows-1252"));
    }
}
