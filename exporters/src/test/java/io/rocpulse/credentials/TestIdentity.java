package io.rocpulse.credentials;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/** A fresh self-signed certificate for 127.0.0.1 and its key, in files. The JDK has no public way to make one. */
public record TestIdentity(Path certificate, Path key) {
    private static final byte[] ECDSA_WITH_SHA256 = hex("300a06082a8648ce3d040302");
    private static final byte[] VERSION_3_AND_SERIAL = hex("a003020102020101");
    private static final byte[] LOOPBACK_AS_ALTERNATIVE_NAME = hex("a3133011300f0603551d110408300687047f000001");

    public static TestIdentity create(Path folder, String name) throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair pair = generator.generateKeyPair();
        byte[] subject = der(0x30, der(0x31, der(0x30, hex("0603550403"), der(0x0c, name.getBytes(US_ASCII)))));
        byte[] validity = der(
                0x30, der(0x17, "200101000000Z".getBytes(US_ASCII)), der(0x18, "20990101000000Z".getBytes(US_ASCII)));
        byte[] claims = der(
                0x30,
                VERSION_3_AND_SERIAL,
                ECDSA_WITH_SHA256,
                subject,
                validity,
                subject,
                pair.getPublic().getEncoded(),
                LOOPBACK_AS_ALTERNATIVE_NAME);
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(pair.getPrivate());
        signature.update(claims);
        byte[] certificate = der(0x30, claims, ECDSA_WITH_SHA256, der(0x03, new byte[1], signature.sign()));
        return new TestIdentity(
                write(folder.resolve(name + ".crt"), "CERTIFICATE", certificate),
                write(
                        folder.resolve(name + ".key"),
                        "PRIVATE KEY",
                        pair.getPrivate().getEncoded()));
    }

    /** For an end that shows this certificate. */
    public TlsFiles shown() {
        return new TlsFiles(Optional.of(new TlsFiles.Identity(certificate, key)), Optional.empty());
    }

    /** For an end that shows none, and trusts this one. */
    public TlsFiles trusted() {
        return new TlsFiles(Optional.empty(), Optional.of(certificate));
    }

    public TlsFiles shownTrusting(TestIdentity other) {
        return new TlsFiles(shown().identity(), Optional.of(other.certificate));
    }

    private static Path write(Path file, String kind, byte[] der) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(der), kind));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(
                hex((length < 128 ? "%02x%02x" : length < 256 ? "%02x81%02x" : "%02x82%04x").formatted(tag, length)));
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
