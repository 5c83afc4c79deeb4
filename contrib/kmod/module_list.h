/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * /proc/kticks_modules: where each module is, in the form of /proc/modules. From Linux 4.15, a
 * kernel without kallsyms may show 0 for every address there, even to root. Each line also has
 * the module's exit function, by which kticks can tell the right .ko from another build's.
 */
#if KERNEL_FROM(2, 6, 25) && defined(CONFIG_SYSFS)
#include <linux/seq_file.h>

static void show_module(struct seq_file *out, const struct module *module)
{
#if KERNEL_FROM(6, 4, 0)
	unsigned long base = (unsigned long)module->mem[MOD_TEXT].base;
	unsigned long size = module->mem[MOD_TEXT].size;
#elif KERNEL_FROM(4, 5, 0)
	unsigned long base = (unsigned long)module->core_layout.base;
	unsigned long size = module->core_layout.size;
#else
	unsigned long base = (unsigned long)module->module_core, size = module->core_size;
#endif

	seq_printf(out, "%s %lu - - Live 0x%lx", module->name, size, base);
#ifdef CONFIG_MODULE_UNLOAD
	if (KNOWS_CODE_ADDRESSES && module->exit)
		seq_printf(out, " cleanup_module=%lx", code_address(module->exit));
#endif
	seq_putc(out, '\n');
}

/*
 * The kernel's own list is not exported, so this walks the one behind /sys/module. A module
 * leaves it, under that lock, before its memory is freed.
 */
static int show_modules(struct seq_file *out, void *unused)
{
	struct kset *set = THIS_MODULE->mkobj.kobj.kset;
	struct module_kobject *entry;

	spin_lock(&set->list_lock);
	list_for_each_entry(entry, &set->list,
			    kobj.entry) if (entry->mod) /* not what is built in */
		show_module(out, entry->mod);
	spin_unlock(&set->list_lock);
	return 0;
}

static int open_modules(struct inode *inode, struct file *file)
{
	return capable(CAP_SYS_ADMIN) ? single_open(file, show_modules, NULL) : -EPERM;
}

PROC_OPERATIONS(module_operations, open_modules, seq_read, NULL, seq_lseek, single_release);

#define add_module_list() proc_create("kticks_modules", 0400, NULL, &module_operations)
#define remove_module_list() remove_proc_entry("kticks_modules", NULL)
#else
#define add_module_list() 1
#define remove_module_list() ((void)0)
#endif
