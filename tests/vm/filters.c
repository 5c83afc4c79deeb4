/*
 * For the guest tests. `filters NAME SECONDS` sends itself packets through a slow socket filter:
 * a classic one if NAME is "classic", and else a BPF program of that name. With 0 seconds it only
 * keeps the program loaded.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <linux/bpf.h>
#include <linux/filter.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#define STEPS 1500

static int attach_classic(int receiver)
{
	static struct sock_filter code[STEPS + 1];
	struct sock_fprog filter = { STEPS + 1, code };

	for (int i = 0; i < STEPS; i += 2) {
		code[i] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0);
		code[i + 1] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_DIV | BPF_K, 3);
	}
	code[STEPS] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0);
	return setsockopt(receiver, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter);
}

static int attach_program(int receiver, const char *name)
{
	static struct bpf_insn code[STEPS + 2];
	union bpf_attr load = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				.insn_cnt = STEPS + 2,
				.insns = (uintptr_t)code,
				.license = (uintptr_t) "Dual MIT/GPL" };
	int program;

	for (int i = 0; i < STEPS; i += 2) {
		code[i] = (struct bpf_insn){ .code = BPF_LDX | BPF_W | BPF_MEM,
					     .src_reg = BPF_REG_1 };
		/* The divisor gives each name a program of its own. */
		code[i + 1] =
			(struct bpf_insn){ .code = BPF_ALU | BPF_DIV | BPF_K, .imm = name[0] };
	}
	code[STEPS] = (struct bpf_insn){ .code = BPF_ALU | BPF_MOV | BPF_K };
	code[STEPS + 1] = (struct bpf_insn){ .code = BPF_JMP | BPF_EXIT };
	snprintf(load.prog_name, sizeof load.prog_name, "%s", name);
	program = (int)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load);
	return setsockopt(receiver, SOL_SOCKET, SO_ATTACH_BPF, &program, sizeof program);
}

int main(int count, char **arguments)
{
	int ends[2];
	time_t end;

	if (count != 3 || socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) != 0 ||
	    (strcmp(arguments[1], "classic") == 0 ? attach_classic(ends[1])
						  : attach_program(ends[1], arguments[1])) != 0) {
		perror("filters");
		return 1;
	}
	if (strcmp(arguments[2], "0") == 0)
		pause();
	for (end = time(NULL) + strtol(arguments[2], NULL, 10); time(NULL) <= end;)
		send(ends[0], "packet", 6, 0);
	return 0;
}
