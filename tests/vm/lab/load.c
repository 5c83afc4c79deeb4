/* The loads of the lab. They run only inside its guest. Each job goes on until it is killed. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <linux/ethtool.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <linux/sockios.h>

#define FIRST_PORT 2000
#define BURST 5

static char payload[65536];

static long number(const char *word)
{
	return strtol(word, NULL, 10);
}

static struct addrinfo *address_of(const char *host)
{
	struct addrinfo hints = { .ai_flags = AI_NUMERICHOST }, *found;

	if (getaddrinfo(host, "2000", &hints, &found) != 0)
		exit(2);
	return found;
}

static int bound_socket(int type)
{
	struct sockaddr_in any = { .sin_family = AF_INET, .sin_port = htons(FIRST_PORT) };
	int descriptor = socket(AF_INET, type, 0);

	if (bind(descriptor, (struct sockaddr *)&any, sizeof any) != 0)
		exit(2);
	return descriptor;
}

static void burn(long turns)
{
	for (volatile long turn = 0; turn < turns; turn++)
		continue;
}

/* ADDRESS RATE_SCALE BYTES PORTS HOSTS */
static void job_send(char **words)
{
	struct addrinfo *to = address_of(words[0]);
	/* The port is in the same place for IPv6. */
	struct sockaddr_in *address = (void *)to->ai_addr;
	int out = socket(to->ai_family, SOCK_DGRAM, 0), whole = IP_PMTUDISC_PROBE;
	uint32_t first = ntohl(address->sin_addr.s_addr);
	struct timespec due;

	setsockopt(out, IPPROTO_IP, IP_MTU_DISCOVER, &whole, sizeof whole);
	setsockopt(out, IPPROTO_IPV6, IPV6_MTU_DISCOVER, &whole, sizeof whole);
	clock_gettime(CLOCK_MONOTONIC, &due);
	for (long sent = 0;; sent++) {
		address->sin_port = htons((uint16_t)(FIRST_PORT + sent % number(words[3])));
		address->sin_addr.s_addr = htonl(first + (uint32_t)(sent % number(words[4])));
		sendto(out, payload, (size_t)number(words[2]), MSG_DONTWAIT, to->ai_addr,
		       to->ai_addrlen);
		due.tv_nsec += 1000000000 / number(words[1]);
		due.tv_sec += due.tv_nsec / 1000000000;
		due.tv_nsec %= 1000000000;
		if (sent % BURST == 0)
			clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
	}
}

/* PAUSE_MICROSECONDS */
static void job_receive(char **words)
{
	int in = bound_socket(SOCK_DGRAM);

	while (recv(in, payload, sizeof payload, 0) >= 0)
		if (number(words[0]) > 0)
			usleep((useconds_t)number(words[0]));
}

static void job_listen(char **words)
{
	(void)words;
	listen(bound_socket(SOCK_STREAM), 1);
	pause();
}

/* ADDRESS */
static void job_connect(char **words)
{
	struct addrinfo *to = address_of(words[0]);

	for (;;) {
		int out = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);

		(void)connect(out, to->ai_addr, to->ai_addrlen);
		usleep(20000);
		close(out);
	}
}

static void job_sink(char **words)
{
	int in = bound_socket(SOCK_STREAM);

	(void)words;
	listen(in, 1);
	in = accept(in, NULL, NULL);
	while (recv(in, NULL, 1 << 20, MSG_TRUNC) > 0)
		continue;
}

/* ADDRESS */
static void job_stream(char **words)
{
	struct addrinfo *to = address_of(words[0]);
	int out = socket(AF_INET, SOCK_STREAM, 0);

	while (connect(out, to->ai_addr, to->ai_addrlen) != 0)
		usleep(100000);
	while (write(out, payload, sizeof payload) > 0)
		continue;
}

/* INTERFACE. Segmentation goes with the checksum. This job ends. */
static void job_no_offloads(char **words)
{
	struct ethtool_value off = { .cmd = ETHTOOL_STXCSUM };
	struct ifreq request = { .ifr_data = &off };

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", words[0]);
	exit(ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCETHTOOL, &request) != 0);
}

/* PROGRAM */
static void job_spawn(char **words)
{
	for (;;) {
		if (fork() == 0)
			_exit(execl(words[0], words[0], "brief", (char *)NULL));
		wait(NULL);
	}
}

static void job_brief(char **words)
{
	(void)words;
	burn(100000);
	exit(0);
}

static void job_spin(char **words)
{
	(void)words;
	for (;;)
		burn(1000);
}

/* PATH */
static void job_poll(char **words)
{
	for (;;) {
		int file = open(words[0], O_RDONLY);

		while (file >= 0 && read(file, payload, 4096) > 0)
			continue;
		if (file >= 0)
			close(file);
	}
}

/* INTERFACE TURNS_PER_PACKET */
static void job_tunnel(char **words)
{
	struct ifreq request = { .ifr_flags = IFF_TUN | IFF_NO_PI };
	int tunnel = open("/dev/net/tun", O_RDWR);

	snprintf(request.ifr_name, sizeof request.ifr_name, "%s", words[0]);
	if (ioctl(tunnel, TUNSETIFF, &request) == 0)
		while (read(tunnel, payload, sizeof payload) > 0)
			burn(number(words[1]));
}

int main(int count, char **words)
{
	static const struct {
		const char *name;
		int word_count;
		void (*perform)(char **words);
	} jobs[] = { { "send", 5, job_send },
		     { "receive", 1, job_receive },
		     { "listen", 0, job_listen },
		     { "connect", 1, job_connect },
		     { "sink", 0, job_sink },
		     { "stream", 1, job_stream },
		     { "no-offloads", 1, job_no_offloads },
		     { "spawn", 1, job_spawn },
		     { "brief", 0, job_brief },
		     { "spin", 0, job_spin },
		     { "poll", 1, job_poll },
		     { "tunnel", 2, job_tunnel } };

	for (size_t i = 0; i < sizeof jobs / sizeof jobs[0] && access("/lab/cases.sh", F_OK) == 0;
	     i++)
		if (count == jobs[i].word_count + 2 && strcmp(words[1], jobs[i].name) == 0)
			jobs[i].perform(words + 2);
	fputs("lab-load: the job is unknown or has failed, or this is not the lab's guest\n",
	      stderr);
	return 2;
}
