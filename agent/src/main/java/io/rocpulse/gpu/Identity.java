package io.rocpulse.gpu;

/**
 * What a GPU says about itself. Each text is empty when unknown, as the UUID and serial of a virtual function are.
 *
 * @param computePartition such as {@code SPX}
 * @param memoryPartition such as {@code NPS1}
 */
public record Identity(
        String model, String uuid, String serial, String vbios, String computePartition, String memoryPartition) {
    public static final Identity UNKNOWN = new Identity("", "", "", "", "", "");
}
