package io.rocpulse.credentials;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/**
 * One end of a TLS connection, ready for use.
 *
 * @param expiry of this end's own certificate
 */
public record Tls(SSLContext context, X509TrustManager trust, Optional<Instant> expiry) {
    /** Bounds what clients that connect once and never return can make a server remember. */
    private static final int REMEMBERED_SESSIONS = 64;

    /** Without authorities, trusts those of the Java runtime. */
    public static Tls forClient(TlsFiles files) throws CredentialException {
        return load(files, true);
    }

    /** Without authorities, trusts nobody. */
    public static Tls forServer(TlsFiles files) throws CredentialException {
        return load(files, false);
    }

    private static Tls load(TlsFiles files, boolean trustRuntime) throws CredentialException {
        try {
            KeyManager[] keys = {};
            Optional<Instant> expiry = Optional.empty();
            if (files.identity().isPresent()) {
                TlsFiles.Identity identity = files.identity().get();
                List<X509Certificate> chain = Pem.certificates(identity.certificate());
                keys = keyManagers(identity, chain);
                expiry = Optional.of(chain.get(0).getNotAfter().toInstant());
            }
            KeyStore authorities = emptyStore();
            if (files.authorities().isPresent()) {
                for (X509Certificate authority :
                        Pem.certificates(files.authorities().get())) {
                    authorities.setCertificateEntry("authority" + authorities.size(), authority);
                }
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authorities.size() == 0 && trustRuntime ? null : authorities);
            TrustManager[] trustManagers = trust.getTrustManagers();
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, trustManagers, null);
            context.getServerSessionContext().setSessionCacheSize(REMEMBERED_SESSIONS);
            return new Tls(context, (X509TrustManager) trustManagers[0], expiry);
        } catch (GeneralSecurityException | IOException e) {
            throw new CredentialException(files.paths().get(0), "cannot be used for TLS: " + e.getMessage());
        }
    }

    private static KeyManager[] keyManagers(TlsFiles.Identity identity, List<X509Certificate> chain)
            throws CredentialException, GeneralSecurityException, IOException {
        char[] noPassword = {};
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "own",
                Pem.privateKey(identity.key(), chain.get(0).getPublicKey()),
                noPassword,
                chain.toArray(X509Certificate[]::new));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, noPassword);
        return keys.getKeyManagers();
    }

    /** The store never leaves memory, so PKCS#12's 10,000 rounds of key stretching would buy nothing. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }
}
