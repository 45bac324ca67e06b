/** The Unix socket through which commands reach the running daemon. */
@NullMarked
package io.rocpulse.control;

import org.jspecify.annotations.NullMarked;
