/** Finds rocprofv3, learns what it can do, and runs it. */
@NullMarked
package io.rocpulse.rocprof.tool;

import org.jspecify.annotations.NullMarked;
