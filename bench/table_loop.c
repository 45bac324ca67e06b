/* The least that polling can cost: read each GPU's metrics table and VRAM use once a second. */
#include <amd_smi/amdsmi.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_GPUS = 64 };

int main(void) {
    amdsmi_socket_handle sockets[MAX_GPUS];
    amdsmi_processor_handle gpus[MAX_GPUS];
    uint32_t count = MAX_GPUS;
    if (amdsmi_init(AMDSMI_INIT_AMD_GPUS) || amdsmi_get_socket_handles(&count, sockets)) return 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t one = 1;
        if (amdsmi_get_processor_handles(sockets[i], &one, &gpus[i])) return 1;
    }
    printf("polling %u GPUs\n", count);
    fflush(stdout);
    for (;; sleep(1)) {
        for (uint32_t i = 0; i < count; i++) {
            amdsmi_gpu_metrics_t table;
            uint64_t used;
            if (amdsmi_get_gpu_metrics_info(gpus[i], &table)) return 1;
            if (amdsmi_get_gpu_memory_usage(gpus[i], AMDSMI_MEM_TYPE_VRAM, &used)) return 1;
        }
    }
}
