package io.rocpulse.otlp;

import io.rocpulse.credentials.CredentialException;
import io.rocpulse.credentials.Tls;
import io.rocpulse.credentials.TlsFiles;
import io.rocpulse.credentials.Watched;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A receiver and the credentials for it. The SDK is not loaded before the first push. For one thread at a time. */
public final class Receiver implements AutoCloseable {
    private final OtlpOptions options;
    private final Watched<Optional<Tls>> tls;
    private Optional<Tls> tlsInUse = Optional.empty();
    private @Nullable Sender sender;

    public Receiver(OtlpOptions options, LongSupplier nanoClock) throws CredentialException {
        this.options = options;
        TlsFiles files = options.tls();
        this.tls = new Watched<>(
                files.paths(),
                () -> files.equals(TlsFiles.NONE) ? Optional.empty() : Optional.of(Tls.forClient(files)),
                nanoClock);
    }

    public OtlpOptions options() {
        return options;
    }

    /** Pushes no metrics at all, and returns what went wrong, if anything. */
    public Optional<String> probe() {
        return sender().send(List.of());
    }

    Optional<String> push(List<Measurements> all, Instant takenAt, Map<String, String> identity, StartTimes starts) {
        Map<String, String> resource = new HashMap<>(identity);
        resource.putAll(options.resource());
        return sender().send(Translator.translate(all, takenAt, resource, starts));
    }

    @Override
    public void close() {
        if (sender != null) {
            sender.close();
            sender = null;
        }
    }

    private Sender sender() {
        Optional<Tls> current = tls.current();
        if (sender == null || !current.equals(tlsInUse)) {
            close();
            tlsInUse = current;
            sender = new Sender(options, current);
        }
        return sender;
    }
}
