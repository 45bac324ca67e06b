/** Opens profiler output, detects its format, and reads JSON and rocpd. */
@NullMarked
package io.rocpulse.trace.read;

import org.jspecify.annotations.NullMarked;
