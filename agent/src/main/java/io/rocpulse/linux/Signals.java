package io.rocpulse.linux;

import java.lang.reflect.Proxy;

/**
 * Catches signals with {@code sun.misc.Signal}, which the JDK exports for want of a replacement. It is called by
 * reflection because any mention of it draws a compiler warning that cannot be suppressed.
 */
public final class Signals {
    private Signals() {}

    /**
     * Runs the action, on a new thread, in place of the JVM's own reaction. A signal that this process was started
     * ignoring stays ignored.
     *
     * @param name such as {@code HUP}
     */
    public static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(action, arguments);
                        }
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime cannot catch SIG" + name, e);
        }
    }
}
