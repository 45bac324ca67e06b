package io.rocpulse.trace.sum;

/** The sums over one kind of record, first for one file and then, merged, for all. */
interface Tally<T extends Tally<T>> {
    /** Of the records added directly, not of those merged in. */
    Footprint footprint();

    /** The other must not be used afterwards. */
    void merge(T other);
}
