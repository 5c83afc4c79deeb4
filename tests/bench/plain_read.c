/* plain_read FILE...: the floor for any reader of these files. */
#include <fcntl.h>
#include <unistd.h>

int main(int count, char **paths)
{
	static char block[124 << 10];

	for (int i = 1; i < count; i++) {
		int descriptor = open(paths[i], O_RDONLY);

		if (descriptor < 0)
			return 1;
		while (read(descriptor, block, sizeof block) > 0)
			continue;
		close(descriptor);
	}
	return 0;
}
