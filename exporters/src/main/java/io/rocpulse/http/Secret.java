package io.rocpulse.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rocpulse.credentials.CredentialException;
import io.rocpulse.credentials.CredentialFile;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Only a digest is kept, so that a comparison takes the same time whatever the secret's length and content. */
final class Secret {
    private final byte[] digest;

    /** @param prefix what a client sends before the file's content */
    Secret(String prefix, Path file) throws CredentialException {
        String text = CredentialFile.text(file);
        if (text.lines().count() > 1) {
            throw new CredentialException(file, "must hold the secret alone, on one line");
        }
        digest = digestOf((prefix + text).getBytes(UTF_8));
    }

    boolean matches(byte[] offered) {
        return MessageDigest.isEqual(digest, digestOf(offered));
    }

    private static byte[] digestOf(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
