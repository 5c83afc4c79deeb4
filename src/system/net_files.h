/* The formats of the files that count what the network stack did with packets. */
#ifndef KTICKS_SYSTEM_NET_FILES_H
#define KTICKS_SYSTEM_NET_FILES_H

#include "system/counters.h"

/* A row for each statistic, named as nstat(8) has it: IpInReceives, Udp6NoPorts. */
counter_parser parse_snmp, parse_named_numbers;
/* The files in /proc/net/stat: a row for each column, added up over the CPUs. */
counter_parser parse_cache_statistics;
/* A row for each socket, by its inode, with its drops and its local address. */
counter_parser parse_sockets;
/* A row for each packet socket that gets every protocol, by its inode. */
counter_parser parse_packet_sockets;
/* A row for each wireless interface, with the frames that it gave up on. */
counter_parser parse_wireless;
/* A row for each interface that has a default route. */
counter_gatherer gather_routes;
/* A row for each large connection, with its bytes. The description is the host that it is for. */
counter_gatherer gather_flows;
/* A row for each queue, with its drops. */
counter_parser parse_nfqueue;
/* A row for each driver in /proc/crypto that is better than plain C, with the cipher's name. */
counter_parser parse_fast_ciphers;

#endif
