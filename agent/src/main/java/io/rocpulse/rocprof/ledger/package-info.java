/** Remembers, across restarts, how each process was attached. */
@NullMarked
package io.rocpulse.rocprof.ledger;

import org.jspecify.annotations.NullMarked;
