package io.rocpulse.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;

/**
 * Makes calls that may never return, one after another on one thread. A call that outlasts its caller's patience keeps
 * that thread, and later calls get a new one. No key has two calls running, which bounds the threads.
 */
final class Caller<K, V> {
    private final Duration shelfLife;
    private final LongSupplier nanoClock;
    private final Map<K, Overdue<V>> overdue = new HashMap<>();
    private ExecutorService thread = newThread();

    private record Overdue<V>(FutureTask<V> call, long startedAt) {}

    /** @param shelfLife from a call's start; an answer that is collected later is thrown away */
    Caller(Duration shelfLife, LongSupplier nanoClock) {
        this.shelfLife = shelfLife;
        this.nanoClock = nanoClock;
    }

    /** The answer to this call or, if it has come since, to this key's overdue one. Empty while either is running. */
    Optional<V> call(K key, Duration patience, Callable<V> work) throws InterruptedException {
        if (isBusy(key)) {
            return Optional.empty();
        }
        long now = nanoClock.getAsLong();
        Overdue<V> earlier = overdue.remove(key);
        if (earlier != null && isRecent(earlier, now)) {
            return answer(earlier.call(), Duration.ZERO);
        }
        FutureTask<V> call = new FutureTask<>(work);
        thread.execute(call);
        Optional<V> answer = answer(call, patience);
        if (answer.isEmpty()) {
            overdue.put(key, new Overdue<>(call, now));
            thread.shutdown();
            thread = newThread();
        }
        return answer;
    }

    /** The overdue answers that have come and are not too old. Their keys may then be called again. */
    List<V> takeLateAnswers() throws InterruptedException {
        List<V> answers = new ArrayList<>();
        for (Iterator<Overdue<V>> all = overdue.values().iterator(); all.hasNext(); ) {
            Overdue<V> late = all.next();
            if (late.call().isDone()) {
                all.remove();
                if (isRecent(late, nanoClock.getAsLong())) {
                    answer(late.call(), Duration.ZERO).ifPresent(answers::add);
                }
            }
        }
        return answers;
    }

    boolean isBusy(K key) {
        Overdue<V> earlier = overdue.get(key);
        return earlier != null && !earlier.call().isDone();
    }

    private boolean isRecent(Overdue<V> call, long now) {
        return now - call.startedAt() <= shelfLife.toNanos();
    }

    private static <V> Optional<V> answer(FutureTask<V> call, Duration patience) throws InterruptedException {
        try {
            return Optional.of(call.get(patience.toNanos(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException stillRunning) {
            return Optional.empty();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    private static ExecutorService newThread() {
        return Executors.newFixedThreadPool(1, work -> {
            Thread thread = new Thread(work, "caller");
            thread.setDaemon(true);
            return thread;
        });
    }
}
