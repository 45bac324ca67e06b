/** The child process that touches the GPUs, the frames that it sends, and its supervisor. */
@NullMarked
package io.rocpulse.worker;

import org.jspecify.annotations.NullMarked;
