/* A Vulkan driver with one device that offers nothing, and that crashes when it is told to. */
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

static VK_LOADER_DATA instance, device;

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *out) {
    if (getenv("RL_TEST_DRIVER_CRASHES"))
        raise(SIGKILL);
    set_loader_magic_value(&instance);
    set_loader_magic_value(&device);
    *out = (VkInstance)&instance;
    return VK_SUCCESS;
}

static VkResult list_devices(VkInstance owner, uint32_t *count, VkPhysicalDevice *devices) {
    *count = 1;
    if (devices)
        devices[0] = (VkPhysicalDevice)&device;
    return VK_SUCCESS;
}

static VkResult list_extensions(const char *layer, uint32_t *count, VkExtensionProperties *list) {
    *count = 0;
    return VK_SUCCESS;
}

static VkResult list_device_extensions(VkPhysicalDevice owner, const char *layer, uint32_t *count,
                                       VkExtensionProperties *list) {
    return list_extensions(layer, count, list);
}

static void get_properties(VkPhysicalDevice owner, VkPhysicalDeviceProperties *properties) {
    *properties =
        (VkPhysicalDeviceProperties){.apiVersion = VK_API_VERSION_1_0, .deviceName = "Plain GPU"};
}

static void do_nothing(void) {
}

__attribute__((visibility("default"))) PFN_vkVoidFunction
vk_icdGetInstanceProcAddr(VkInstance owner, const char *name) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } functions[] = {
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkEnumeratePhysicalDevices", (PFN_vkVoidFunction)list_devices},
        {"vkEnumerateInstanceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
        {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_device_extensions},
        {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    /* The loader wants the rest of Vulkan 1.0 to be there, though the probe never calls it. */
    bool later = strpbrk(name, "2_") || strstr(name, "KHR") || strstr(name, "EXT") ||
                 strstr(name, "Version") || strstr(name, "Groups");
    return later ? NULL : do_nothing;
}
