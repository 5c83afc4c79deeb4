#include "system/kernel_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/files.h"

#define PROC_MAGIC 0x9fa0
#define SYSFS_MAGIC 0x62656572

/* 0 if it cannot be told. */
static long file_system_type(const char *path)
{
	struct statfs status;

	if (statfs(path, &status) == 0)
		return (long)status.f_type;
#if defined(SYS_statfs64) && defined(SYS_statfs)
	/* On 32 bits musl tries only statfs64, which Linux 2.4 lacks. The old struct also starts
	 * with the type. */
	if (errno == ENOSYS) {
		long words[32] = { 0 };

		return syscall(SYS_statfs, path, words) == 0 ? words[0] : 0;
	}
#endif
	return 0;
}

bool is_kernel_file(const char *path)
{
	long type = file_system_type(path);

	return type == PROC_MAGIC || type == SYSFS_MAGIC;
}

bool is_live_root(const char *root)
{
	char *path = path_under(root, "proc");
	bool live = is_kernel_file(path);

	free(path);
	return live;
}
