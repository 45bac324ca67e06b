/** What the kernel and the service manager offer: /proc, system calls, signals and the notify socket. */
@NullMarked
package io.rocpulse.linux;

import org.jspecify.annotations.NullMarked;
