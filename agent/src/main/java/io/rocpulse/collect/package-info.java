/** One collector per subject, each declaring its metrics and deriving them from the latest state. */
@NullMarked
package io.rocpulse.collect;

import org.jspecify.annotations.NullMarked;
