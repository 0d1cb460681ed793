/* raylens-probe: prints what the Vulkan loader offers. With an argument, it needs that layer. */
#include "load/record/probe.h"

#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum { MAX_DEVICES = 32, MAX_EXTENSIONS = 2048 };

static PFN_vkGetInstanceProcAddr find_function;
static VkInstance instance;

#define VULKAN(name) ((PFN_##name)find_function(instance, #name))

static unsigned find_extensions(VkPhysicalDevice device) {
    static VkExtensionProperties extensions[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (VULKAN(vkEnumerateDeviceExtensionProperties)(device, NULL, &count, extensions) < 0)
        return 0;
    unsigned found = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = extensions[i].extensionName;
        if (strcmp(name, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME) == 0)
            found |= RL_PROBE_HAS_STRUCTURES;
        else if (strcmp(name, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME) == 0)
            found |= RL_PROBE_HAS_PIPELINES;
        else if (strcmp(name, VK_KHR_RAY_QUERY_EXTENSION_NAME) == 0)
            found |= RL_PROBE_HAS_QUERIES;
    }
    return found;
}

static void print_devices(void) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (VULKAN(vkEnumeratePhysicalDevices)(instance, &count, devices) < 0)
        return;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        VULKAN(vkGetPhysicalDeviceProperties)(devices[i], &properties);
        printf(RL_PROBE_DEVICE " %u %s\n", find_extensions(devices[i]), properties.deviceName);
    }
}

static void probe(const char *layer) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    find_function =
        loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find_function) {
        printf(RL_PROBE_NO_LOADER " %s\n", dlerror());
        return;
    }
    uint32_t version = VK_API_VERSION_1_0;
    if (VULKAN(vkEnumerateInstanceVersion))
        VULKAN(vkEnumerateInstanceVersion)(&version);
    printf(RL_PROBE_LOADER " %u.%u.%u\n", VK_API_VERSION_MAJOR(version),
           VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "raylens-probe",
                                     .apiVersion = version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = layer != NULL,
                                 .ppEnabledLayerNames = &layer};
    VkResult result = VULKAN(vkCreateInstance)(&info, NULL, &instance);
    if (result == VK_SUCCESS)
        print_devices();
    else
        printf(RL_PROBE_NO_INSTANCE " %d\n", result);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0); /* What came before a driver's crash still counts. */
    probe(argc > 1 ? argv[1] : NULL);
    puts(RL_PROBE_DONE " .");
    _exit(EXIT_SUCCESS); /* Neither drivers nor the layer have anything to finish. */
}
