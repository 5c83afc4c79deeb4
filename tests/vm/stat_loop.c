/* A daemon that looks for a missing file, for ever. */
#include <sys/stat.h>

int main(void)
{
	struct stat status;

	while (stat("/etc/missing", &status) != 0)
		continue;
	return 0;
}
