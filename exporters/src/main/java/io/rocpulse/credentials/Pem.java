package io.rocpulse.credentials;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads PEM files. The JDK and Netty take only PKCS#8 keys, while cert-manager and others write the older forms. */
final class Pem {
    private static final Pattern CERTIFICATE = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END");
    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]*)-----END");
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};
    private static final int LONG_LENGTH = 0x80;

    private Pem() {}

    static List<X509Certificate> certificates(Path file) throws CredentialException {
        List<X509Certificate> certificates = new ArrayList<>();
        Matcher blocks = CERTIFICATE.matcher(CredentialFile.text(file));
        try {
            while (blocks.find()) {
                certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(Base64.getMimeDecoder().decode(blocks.group(1)))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new CredentialException(file, "holds a damaged certificate");
        }
        if (certificates.isEmpty()) {
            throw new CredentialException(file, "holds no certificate in PEM form");
        }
        return certificates;
    }

    /** The private key that belongs to a certificate's public one. */
    static PrivateKey privateKey(Path file, PublicKey partner) throws CredentialException {
        String text = CredentialFile.text(file);
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new CredentialException(
                    file,
                    text.contains("ENCRYPTED")
                            ? "holds an encrypted key; decrypt it with `openssl pkey`"
                            : "holds no private key in PEM form");
        }
        try {
            byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
            PrivateKey key = KeyFactory.getInstance(partner.getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(block.group(1).isEmpty() ? encoded : asPkcs8(encoded, partner)));
            requirePair(key, partner);
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new CredentialException(file, "is damaged, or is not the certificate's key");
        }
    }

    private static void requirePair(PrivateKey key, PublicKey partner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (partner.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> partner.getAlgorithm();
                });
        byte[] anyMessage = {0};
        signature.initSign(key);
        signature.update(anyMessage);
        byte[] signed = signature.sign();
        signature.initVerify(partner);
        signature.update(anyMessage);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("not a pair");
        }
    }

    /** PKCS#8 is a version, the algorithm (with which the public key's encoding also begins), and the older form. */
    private static byte[] asPkcs8(byte[] olderForm, PublicKey partner) {
        ByteBuffer publicKey = ByteBuffer.wrap(partner.getEncoded());
        enter(publicKey);
        int start = publicKey.position();
        int length = enter(publicKey);
        byte[] algorithm = Arrays.copyOfRange(publicKey.array(), start, publicKey.position() + length);
        return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, olderForm));
    }

    /** Moves past a DER element's tag and length, and returns the length. */
    private static int enter(ByteBuffer der) {
        der.get();
        int first = Byte.toUnsignedInt(der.get());
        if (first < LONG_LENGTH) {
            return first;
        }
        int length = 0;
        for (int i = LONG_LENGTH; i < first; i++) {
            length = length << 8 | Byte.toUnsignedInt(der.get());
        }
        return length;
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream der = new ByteArrayOutputStream();
        der.write(tag);
        if (length >= LONG_LENGTH) {
            der.write(LONG_LENGTH + (length > 0xff ? 2 : 1));
        }
        if (length > 0xff) {
            der.write(length >> 8);
        }
        der.write(length);
        Arrays.stream(parts).forEach(der::writeBytes);
        return der.toByteArray();
    }
}
