/** Sums up the records that the readers find, within a fixed amount of memory. */
@NullMarked
package io.rocpulse.trace.sum;

import org.jspecify.annotations.NullMarked;
