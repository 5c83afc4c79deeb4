/*
 * In the place of libc's wrappers, which bring locks for threads and ways round old kernels. On
 * x86-64 the kernel's structs are libc's, and kticks has one thread, so the bare calls will do.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__) && !defined(__ILP32__)

pid_t fork(void)
{
	return (pid_t)syscall(SYS_fork);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	return (int)syscall(SYS_clock_gettime, clock, time);
}

int stat(const char *path, struct stat *status)
{
	return (int)syscall(SYS_stat, path, status);
}

int lstat(const char *path, struct stat *status)
{
	return (int)syscall(SYS_lstat, path, status);
}

int fstat(int descriptor, struct stat *status)
{
	return (int)syscall(SYS_fstat, descriptor, status);
}

int fchmod(int descriptor, mode_t mode)
{
	return (int)syscall(SYS_fchmod, descriptor, mode);
}

int open(const char *path, int flags, ...)
{
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
	va_end(arguments);
	return (int)syscall(SYS_open, path, flags, mode);
}

void *mmap(void *start, size_t length, int protection, int flags, int descriptor, off_t offset)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel returns the address as a number. */
	return (void *)syscall(SYS_mmap, start, length, protection, flags, descriptor, offset);
}

int socket(int family, int type, int protocol)
{
	return (int)syscall(SYS_socket, family, type, protocol);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
	return syscall(SYS_readlink, path, target, size);
}

/* A handler returns into this, with the kernel's frame on top of the stack. */
void return_from_signal(void);
__asm__(".pushsection .text\nreturn_from_signal: mov $15, %eax\nsyscall\n.popsection");

int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
	enum { HAS_RESTORER = 0x04000000 };
	struct {
		void (*handler)(int);
		long flags;
		void (*restorer)(void);
		unsigned long mask;
	} both = { action->sa_handler, action->sa_flags | HAS_RESTORER, return_from_signal, 0 };
	int result = (int)syscall(SYS_rt_sigaction, number, &both, &both, sizeof both.mask);

	if (old)
		old->sa_handler = both.handler;
	return result;
}

void (*signal(int number, void (*handler)(int)))(int)
{
	struct sigaction action = { .sa_flags = SA_RESTART };

	action.sa_handler = handler;
	sigaction(number, &action, &action);
	return action.sa_handler;
}

int close(int descriptor)
{
	return (int)syscall(SYS_close, descriptor);
}

unsigned alarm(unsigned seconds)
{
	return (unsigned)syscall(SYS_alarm, seconds);
}

int fcntl(int descriptor, int command, ...)
{
	va_list arguments;
	unsigned long argument;

	va_start(arguments, command);
	argument = va_arg(arguments, unsigned long);
	va_end(arguments);
	return (int)syscall(SYS_fcntl, descriptor, command, argument);
}

#endif
