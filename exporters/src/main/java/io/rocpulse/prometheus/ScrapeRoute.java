package io.rocpulse.prometheus;

import io.rocpulse.http.Request;
import io.rocpulse.http.Response;
import io.rocpulse.http.Route;
import io.rocpulse.metrics.Snapshot;
import java.lang.ref.WeakReference;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Answers scrapes. A snapshot is rendered when first asked for, and at most once per format and encoding. */
public final class ScrapeRoute implements Route {
    private final Supplier<Snapshot> latest;
    private final UnaryOperator<Snapshot> view;
    private final Map<Format, Response> plain = new EnumMap<>(Format.class);
    private final Map<Format, Response> gzipped = new EnumMap<>(Format.class);
    /** Weak, because between scrapes this would be the only hold on an old snapshot. */
    private WeakReference<Snapshot> rendered = new WeakReference<>(null);

    /** @param view makes the series to serve out of a snapshot */
    public ScrapeRoute(Supplier<Snapshot> latest, UnaryOperator<Snapshot> view) {
        this.latest = latest;
        this.view = view;
    }

    @Override
    public Response answer(Request request) {
        Snapshot snapshot = latest.get();
        if (!rendered.refersTo(snapshot)) {
            rendered = new WeakReference<>(snapshot);
            plain.clear();
            gzipped.clear();
        }
        Format format = Format.negotiate(request.mediaTypes());
        return request.encodings().weightOf("gzip", "*") > 0
                ? gzipped.computeIfAbsent(
                        format, chosen -> render(snapshot, chosen).gzipped())
                : plain.computeIfAbsent(format, chosen -> render(snapshot, chosen));
    }

    private Response render(Snapshot snapshot, Format format) {
        return Response.ok(format.contentType(), Exposition.of(view.apply(snapshot), format))
                .with("Vary", "Accept, Accept-Encoding");
    }
}
