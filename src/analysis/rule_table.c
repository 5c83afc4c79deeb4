/*
 * The built-in rules, for Linux 2.4 onwards. A name is matched without its leading
 * underscores and compiler suffixes. Functions that match nothing take the subsystem
 * of their neighbours, so the table needs only the commonest names of each source file;
 * "other" marks those that stand between. roles.c has the subsystems that are roles.
 */
#include "analysis/rules.h"
#include "profile/profile.h"

const char *const builtin_rule_lines[] = {
	/* A module is a driver if NAME_ matches one of these. */
	"driver e100* igb_* igbvf_* igc_* ixgb* i40e_* iavf_* ice_* idpf_* fm10k_* mlx* bnx2* "
	"bnxt_* tg3_* b44_* bgmac_* bcmgenet_* bcm_sysport_* bcm63xx_enet_* bcm_enet* r8169_* "
	"rtl8169_* rtl8139_* r8152_* r8125_* r8168_* rtl_rx rtl_tx 8139too_* 8139cp_* 8390_* ei_* "
	"ne2k_* ne_* tulip_* pcnet32_* 3c59x_* 3c509_* vortex_* boomerang_* eepro100_* speedo_* "
	"natsemi_* via_rhine_* rhine_* via_velocity_* velocity_* sis900_* skge_* sky2_* "
	"forcedeth_* atl1* alx_* atlantic_* sfc_* efx_* cxgb* be2net_* qede_* qlcnic_* enic_* "
	"nfp_* ena_* gve_* mana_* ionic_* hns3_* virtio_net_* virtnet_* virtqueue_* vring_* "
	"vp_notify vmxnet3_* hv_netvsc_* netvsc_* xen_netfront_* xennet_* qeth_* ibmveth_* "
	"ibmvnic_* veth_* dummy_xmit dummy_ loopback_* ifb_* ag71xx_* mtk_eth_* mtk_poll_* "
	"mtk_napi_* mtk_start_xmit raeth_* ei_receive mvneta_* mvpp2_* mv643xx_* stmmac_* dwmac* "
	"fec_* gfar_* gianfar_* dpaa* enetc_* cpsw_* macb_* emac_* smc91x_* smc_rcv smsc911x_* "
	"dm9000_* ltq_etop_* xrx200_* cvm_oct_* edma_* ravb_* sh_eth_* axienet_* usbnet_* asix_* "
	"ax88179_* cdc_ether_* cdc_ncm_* qmi_wwan_* smsc95xx_* lan78xx_* libphy_* mdiobus_* mii_* "
	"xgbe_* amd_xgbe_* cpdma_* tap_* k3_udma_* am65_cpsw_* lan743x_* ipq* nss_dp_* fe_poll* "
	"fe_start_xmit mtk_rx_* mtk_tx_* mtk_mac_* mtk_handle_irq* mtk_w32 mtk_r32",

	"netcore netif_* net_rx_* net_tx_* net_bh net_rps_* netdev_* napi_* dev_queue_xmit* "
	"dev_hard_start_xmit dev_forward_skb* dev_gro_* dev_get_by_* dev_xmit* dev_direct_xmit "
	"dev_loopback_xmit dev_add_pack dev_remove_pack dev_set_* dev_change_* dev_open dev_close* "
	"dev_alloc_name dev_valid_name dev_xdp_* dev_kfree_skb_* process_backlog *_to_backlog "
	"validate_xmit_skb* eth_* ether_setup gro_* skb_gro_* skb_flow_* flow_dissect* flow_hash_* "
	"flow_get_* skb_get_hash* skb_network_protocol skb_checksum_help skb_gso_segment "
	"skb_mac_gso_segment skb_csum_hwoffload_help skb_defer_free_flush get_rps_cpu rps_* "
	"get_xps_queue xps_* deliver_skb *register_netdev* call_netdevice_* vlan_do_receive "
	"is_skb_forwardable passthru_features_check tc_run sch_handle_* [8021q] [bonding] "
	"[macvlan] [ipvlan]",

	"skb skb_* pskb_* kfree_skb* consume_skb consume_stateless_skb *alloc_skb* *build_skb* "
	"copy_skb_header kmalloc_reserve napi_alloc_* netdev_alloc_* napi_consume_skb napi_skb_* "
	"napi_kfree_skb sk_skb_reason_drop msg_zerocopy_* page_pool_* sock_queue_err_skb",

	"routing ip_* ip6_* ipv4_* fib_* fib4_* fib6_* fn_hash_* fn_trie_* tnode_* rt_* rt6_* "
	"dst_* neigh_* neightbl_* pneigh_* arp_* ndisc_* ipv6_rcv ipv6_list_rcv ipv6_route_* "
	"inet_rtm_*route inet6_rtm_*route inet_addr_type* *_fib_* find_exception "
	"update_or_create_fnhe fnhe_* nexthop_* ipmr_* ip6mr_* icmp_* icmpv6_* check_leaf "
	"raw_local_deliver inet_getpeer [mpls*] inetpeer_* peer_avl_* inet_putpeer inet_peer_* "
	"fib_rules_*",

	"netfilter nf_* nft_* nfnetlink_* nfnl_* nfqnl_* ipt_* ip6t_* arpt_* ebt_* xt_* "
	"iptable_* ip6table_* ip_conntrack_* ip_ct_* ip_nat_* ip_set_* ip_vs_* ip_fw_* "
	"*conntrack* ipv4_confirm ip_confirm ip_refrag ip_packet_match ip*_route_me_harder "
	"tcp_packet udp_packet tcp_in_window tcp_mt udp_mt *_pkt_to_tuple resolve_normal_ct "
	"br_nf_* netfilter_* [nf_*] [nft_*] [nfnetlink*] [xt_*] [x_tables] [ipt_*] [ip6t_*] "
	"[ip_tables] [ip6_tables] [iptable_*] [ip6table_*] [arp_tables] [arptable_*] [ebt*] "
	"[ip_conntrack*] [ip_nat*] [ip_set*] [ip_vs*] [ipchains] [br_netfilter] gc_worker "
	"hash_by_src *unique_tuple early_drop",

	"bridge br_* nbp_* fdb_* [bridge] [stp] [llc] [openvswitch] [dsa_core]",

	"qdisc qdisc_* sch_* pfifo_* bfifo_* fifo_* htb_* hfsc_* tbf_* sfq_* fq_* codel_* cake_* "
	"cbq_* prio_enqueue prio_dequeue netem_* red_enqueue mq_* tc_* tcf_* *_classify "
	"psched_* dev_watchdog* dev_activate dev_deactivate* dequeue_skb noop_enqueue "
	"netif_carrier_* netif_tx_lock netif_tx_unlock [sch_*] [cls_*] [act_*] [em_*]",

	"transport tcp_* tcp4_* tcp6_* udp_* udp4_* udp6_* udpv6_* udplite* cubictcp_* bictcp_* "
	"bbr_* mptcp_* sctp_* sock_* sk_* inet_* inet6_* unix_* release_sock lock_sock* "
	"*sys_sendto *sys_recvfrom *sys_sendmsg *sys_recvmsg sys_socketcall sockfd_* [tcp_*] "
	"[udp_*] [sctp] [dccp*] [unix]",

	"ipsec xfrm* esp_* esp4_* esp6_* ah_input ah_output ah6_* ipcomp* ipsec_* pfkey_* *_xfrm "
	"secpath_* [xfrm*] [esp4*] [esp6*] [ah4] [ah6] [ipcomp*] [af_key] [ipsec]",

	"wireless ieee80211_* cfg80211_* nl80211_* minstrel_* ath_* ath5k_* ath9k_* ath1*k_* iwl_* "
	"mt76* rt2x00* rt2800* brcmf_* wlc_* wireless_* [mac80211] [cfg80211] [ath*k*] [ath] "
	"[ath_*] [iwl*] [mt76*] [mt79*] [rt2*] [rt6*] [rt7*] [brcm*] [b43*] [wl] [wlan*] [rtw*] "
	"[rtl81*] [rtlwifi] [mwifiex*] [mwl*] [hostap*] [orinoco*] [ipw2*] sta_info_* sta_addr_*",

	"crypto crypto_* aes* *_aes_* sha1* sha2* sha3* sha5* sha_* SHATransform md4_* md5_* "
	"des_* des3_* chacha* poly1305* blake2* curve25519* ghash* gcm_* gf128mul_* cbc_* hmac_* "
	"*skcipher_* ahash_* shash_* aead_* *akcipher_* scatterwalk_* rsa_* ecc_* ecdsa_* vli_* "
	"mpi_* mpih* x509_* pkcs7_* pkcs1pad_* alg_test* drbg_* jent_* cryptomgr_* crc32c* "
	"chksum_* get_random_* crng_* extract_buf extract_entropy* *mix_pool_bytes* "
	"add_entropy_words [aes*] [sha*] [md5] [des_*] [crypt*] [ghash*] [chacha*] [libchacha*] "
	"[poly1305*] [gcm] [cbc] [ctr] [hmac] [authenc*] [crc32*] [libcrc32c] [caam*] [ccp*] "
	"[qat_*] [wireguard] gf128mul* cryptd_* simd_* echainiv_* seqiv_* wg_*crypt* sm3_* sm4_* "
	"clmul_* gcmaes_* ctr_* [gf128mul] [libgf128mul] [libaes] [libpoly1305] [libcurve*] "
	"[curve25519*] [seqiv] [echainiv] [aesni*] [ccm] [cmac] [ecb] [xts] [*_crypto] [crypto*] "
	"[safexcel] [*_cesa] hchacha* pmull_* xts_crypt* nh_neon",

	"interrupts irq_* *_irq_handler do_IRQ asm_do_IRQ handle_IRQ* handle_*_irq handle_irq* "
	"generic_handle_* *softirq* *ksoftirqd* tasklet_* local_bh_* common_interrupt "
	"asm_common_interrupt sysvec_* asm_sysvec_* irqentry_* note_interrupt *request*_irq "
	"free_irq setup_irq enable_irq disable_irq* synchronize_irq mask_irq unmask_irq msi_* "
	"gic_handle_irq plat_irq_dispatch *_8259A* *ack_*apic* ioapic_* ret_from_intr "
	"ret_from_irq handle_int bh_action do_bottom_half smp_call_function* *send_IPI* el1_irq "
	"el1_interrupt gic_* spurious_interrupt mips_*_irq mips_*_ipi armada_370_xp_*",

	"timers *timer* tick_* ktime_* clocksource_* clockevents_* timekeeping_* jiffies* "
	"*_to_jiffies *timespec* *gettimeofday getnstimeofday do_*_gettimeoffset posix_cpu_* "
	"posix_clock_* ntp_* alarm_* update_wall_time update_process_times read_hpet read_tsc "
	"acpi_pm_read* pit_read hpet_* kvm_clock_* pvclock_* lapic_next_* msleep* usleep_* "
	"delay_tsc delay_loop rdtsc_delay udelay const_udelay delay *sys_clock_* *nanosleep* "
	"c0_hpt_read c0_compare_* mips_next_event gic_read_count* gic_hpt_read gic_next_event "
	"gic_compare_interrupt arch_counter_*",

	"scheduler schedule schedule_* sched_* *_sched_* *resched* preempt_* *try_to_wake_up "
	"wake_up* ttwu_* *_wake_function finish_task_switch switch_to* context_switch pick_next_* "
	"pick_task_* put_prev_* set_next_* enqueue_task* dequeue_task* *_entity *_entities *_fair "
	"*_cfs_* *_rt_rq *_task_rt *_task_dl dl_* cpudl_* cpupri_* update_curr* update_rq_clock "
	"update_load_avg update_blocked_averages update_sd_* *load_balance *_balance "
	"select_task_rq* select_idle_* activate_task deactivate_task *wait_queue* prepare_to_wait* "
	"finish_wait complete complete_all wait_for_completion* swake_* psi_* cpuacct_* "
	"account_*_time *cputime* calc_load* sugov_* membarrier_* autogroup_* io_schedule* *_yield "
	"task_rq_lock raw_spin_rq_* cpuidle_* menu_select recalc_task_prio do_task_dead",

	"locks raw_spin_* raw_read_* raw_write_* spin_* read_lock* read_unlock* write_lock* "
	"write_unlock* *queued_spin_* queued_read_* queued_write_* arch_spin_* arch_read_lock* "
	"arch_write_lock* mutex_* ww_mutex_* rt_mutex_* rwsem_* osq_* down down_* up up_read "
	"up_write downgrade_write percpu_down_* percpu_up_* percpu_rwsem_* text.lock.* stext_lock "
	"lock_kernel unlock_kernel do_raw_spin_* lockref_* pv_wait_*",

	"rcu rcu_* *_rcu_* srcu_* *_srcu call_rcu* synchronize_rcu* k*free_rcu* kvfree_call_rcu "
	"note_gp_changes sync_rcu_*",

	"memory kmem_* kmalloc* kfree kfree_sensitive kvmalloc* kvfree krealloc kmemdup kstrdup* "
	"ksize *slab* cache_alloc_* cache_grow cache_from_obj *_partial vmalloc* vfree vmap* "
	"vunmap* *alloc_pages* *free_pages* free_*_page* free_pcp* get_page* put_page* page_* "
	"*_page *_pages folio_* *_folio *_folios rmqueue* zone_* lru_* pagevec_* vm_* vma_* *_vma "
	"*_vmas anon_vma_* *mmap* *munmap* mremap* mprotect_* madvise_* mlock_* handle_mm_fault "
	"handle_pte_fault do_*_fault do_fault exc_page_fault *_pte_* *_pmd_* *_pud_* *_pgd_* "
	"*_p4d_* pte_* pmd_* unmap_* zap_* tlb_* flush_tlb_* mem_cgroup_* memcg_* *_memcg* "
	"obj_cgroup_* *objcg* shmem_* filemap_* swap_* *_swap_* shrink_* compact* migrate_* "
	"hugetlb* *hugepage* ksm_* mempool_* pcpu_* memblock_* mpol_* oom_* zswap_* mmu_notifier_* "
	"vmstat_* mod_*_state copy_page_range free_reserved_area *writeback* wb_* bdi_* "
	"check_object_size check_heap_object kernel_map_pages local_flush_tlb_* *_tlb_range",

	"storage blk_* blkdev_* bio_* submit_bio* submit_bh *make_request elv_* elevator_* "
	"scsi_* sd_* ata_* ahci_* ide_* nvme_* mmc_* sdhci_* mtd_* nand_* ubi_* md_* raid* dm_* "
	"virtblk_* block_* *_buffers *_buffer_head getblk bread brelse [scsi_*] [sd_mod] "
	"[libata] [*ahci] [ata_*] [nvme*] [dm_*] [md_mod] [raid*] [mmc_*] [sdhci*] [mtd*] [loop] "
	"[usb_storage] [virtio_blk] [ide_*] [ubi]",

	"filesystem jffs2_* squashfs_* ext2_* ext3_* ext4_* jbd2_* journal_* xfs_* btrfs_* "
	"f2fs_* fat_* nfs_* ubifs_* iomap_* [ext2] [ext3] [ext4] [jbd*] [xfs] [btrfs] [f2fs] "
	"[*fat] [nfs*] [jffs2] [squashfs] [mbcache] [ubifs] [overlay] [fuse] vfs_* d_* dentry_* "
	"inode_* path_* proc_* seq_* sysfs_* kernfs_* pipe_* ovl_* fuse_* lookup_fast* "
	"lookup_slow lookup_open lookup_one* lookup_dcache lookup_mnt link_path_walk "
	"walk_component step_into filename_* getname* putname dput dget* iput iget* "
	"terminate_walk complete_walk try_to_unlazy* legitimize_* nd_jump_* set_root "
	"generic_permission generic_fillattr generic_file_* do_filp_open do_dentry_open "
	"do_sys_open* filp_* fput* fget* fdget* alloc_fd alloc_empty_file alloc_file* mntput* "
	"mnt_* may_* fsnotify* cp_new_stat* *_sys_newfstatat *_sys_newstat *_sys_statx "
	"*_sys_openat ksys_read ksys_write rw_verify_area simple_lookup dcache_* touch_atime "
	"locks_* ep_* do_epoll_* do_select do_sys_poll",

	"console *printk* console_* *_console_* uart_* serial8250_* serial_* io_serial_* "
	"mem_serial_* mem32_serial_* wait_for_xmitr wait_for_lsr pl011_* univ8250_* prb_reserve* "
	"prb_read* prb_commit prb_final_commit desc_read* log_store record_print_text fbcon_* "
	"vgacon_* con_* netconsole_* [netconsole]",

	"dma dma_* *_dma_inv* *_dma_clean* *_dma_flush* *_dma_map_area *_dma_unmap_area "
	"*dma_cache_* *_dma_sync_* arch_sync_dma_* arm_dma_* dmabounce_* swiotlb_* *_blast_* "
	"blast_* r4k_flush_* local_r4k_* mips_sc_* flush_dcache_* *_flush_dcache_* "
	"*_flush_kern_* *_coherent_*_range *_inv_range *_clean_range *_flush_range l2c* l2x0_* "
	"aurora_* feroceon_l2_* tauros*_range outer_cache_* dcache_inval* dcache_clean* "
	"pi_dcache_* *_dcache_area *_dcache_range clflush_cache_range cache_op* dmac_* "
	"l2_inv_* l2_clean_*",

	"iommu iommu_* *_iommu_* *_iommu *iova* *iotlb* dmar_* *_dmar_* dma_pte_* pfn_to_dma_pte "
	"domain_mapping domain_unmap domain_flush_* domain_pfn_mapping fq_ring_* fq_flush_* "
	"fq_destroy_all_entries qi_* intel_map_* intel_unmap* arm_smmu_* arm_lpae_* arm_v7s_* "
	"pasid_* intel_pasid_* cache_tag_* amd_iommu_* alloc_pte fetch_pte flush_unmaps* "
	"[iommu*] [iova]",

	"packet packet_* tpacket_* prb_*_block* prb_fill_* prb_retire_* run_filter fanout_* "
	"dev_queue_xmit_nit [af_packet]",

	"tunnel tun_* ppp_* pppoe_* pppox_* pppol2tp_* pptp_* l2tp_* ip_tunnel_* iptunnel_* "
	"ipip_* ipip6_* sit_tunnel_* ip6_tnl_* gre_* ipgre_* ip6gre_* erspan_* vxlan_* geneve_* "
	"udp_tunnel* vti_* ovpn_* slhc_* mppe_* [tun] [ppp*] [pptp] [l2tp*] [slhc] [ipip] [sit] "
	"[gre] [ip_gre] [ip6_gre] [ip_tunnel] [ip6_tunnel] [*udp_tunnel] [vxlan] [geneve] "
	"[ip_vti] [ovpn*]",

	"unaligned do_ade handle_adel* handle_ades* emulate_load_store_* do_alignment* "
	"*_unaligned_trap handle_misaligned_* fix_alignment alignment_exception alignment_get_*",

	"bpf bpf_* sk_filter_trim_cap sk_run_filter htab_* array_map_lookup_elem trie_lookup_elem "
	"xdp_* do_xdp_* xsk_* generic_xdp_tx dev_map_* cpu_map_* [bpf]",

	"debug lock_acquire* lock_release lock_contended lock_is_held* lockdep_* mark_lock* "
	"mark_held_locks hlock_class check_flags check_chain_key check_prev* validate_chain "
	"*_held_lock* register_lock_class trace_hardirqs_* debug_lockdep_* rcu_read_lock_*held "
	"rcu_lockdep_* debug_smp_processor_id check_preemption_disabled debug_check_no_* "
	"debug_object_* debug_dma_* kasan_* asan_* hwasan_* check_memory_region kcsan_* tsan_* "
	"msan_* kmsan_* ubsan_* sanitizer_cov_* kmemleak_* check_bytes_and_report check_object "
	"*_debug_processing stack_depot_* depot_save_stack",

	"irqs-off *_unlock_irq *_unlock_irqrestore raw_spin_unlock_irq* raw_read_unlock_irq* "
	"raw_write_unlock_irq* spin_unlock_irq* *_local_irq_restore *_local_irq_enable "
	"native_restore_fl",

	"other kobject_* security_* selinux_* apparmor_* tomoyo_* audit_* acpi_* pci_* tty_* "
	"device_* pm_* btf_* ftrace_* trace_* perf_* kprobe_* cgroup_* futex_* ptrace_* "
	"*signal* kallsyms_* module_* kthread* *workqueue* *_work_on key_* io_uring_* netlink_* "
	"rtnl_* ethtool_* ethnl_* x86_* xen_* intel_* zlib_* ZSTD_* nla_* system_call *syscall* "
	"entry_* rt_sig* ip_compute_csum *siphash* mas_* xas_* rb_* idr_* list_*_valid* "
	"ip4_addr_string* ip6_addr_string* ip4_string ip6_string ip6_compressed_string "
	"ip_addr_string mac_address_string format_decode vsnprintf vsprintf vscnprintf snprintf "
	"sprintf number put_dec* pointer widen_string string_nocheck *_string bstr_printf xa_* "
	"radix_tree_* strto* strsep strstr string*",

	LIKE_THE_KERNEL " [" MODULE_LIKE_THE_KERNEL "]",
	NULL,
};
