/** What hardware counters mean on each GPU architecture. */
@NullMarked
package io.rocpulse.trace.counters;

import org.jspecify.annotations.NullMarked;
