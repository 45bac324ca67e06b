package io.rocpulse.credentials;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The PEM files of one end of a TLS connection.
 *
 * @param authorities whose certificates the other end may show
 */
public record TlsFiles(Optional<Identity> identity, Optional<Path> authorities) {
    public static final TlsFiles NONE = new TlsFiles(Optional.empty(), Optional.empty());

    /** @param certificate this end's own, followed by any intermediate ones */
    public record Identity(Path certificate, Path key) {}

    public List<Path> paths() {
        List<Path> paths = new ArrayList<>();
        identity.ifPresent(own -> paths.addAll(List.of(own.certificate(), own.key())));
        authorities.ifPresent(paths::add);
        return paths;
    }
}
