#include "analysis/roles.h"

#include "base/clock.h"
#include "base/ratio.h"
#include "system/counter_files.h"
#include "system/cpu_load.h"

/* Like every rule, these see a name without its leading underscores and compiler suffixes. */
const struct role_rule role_rules[] = {
	/* The whole list of what "busy" leaves out. */
	{ ROLE_IDLE, SUBSYSTEM_IDLE,
	  "native_safe_halt pv_native_safe_halt native_halt default_idle default_idle_call "
	  "poll_idle mwait_idle* intel_idle intel_idle_irq intel_idle_ibrs intel_idle_xstate "
	  "c1e_idle amd_e400_idle acpi_processor_idle acpi_idle_do_entry acpi_idle_enter* "
	  "acpi_safe_halt acpi_processor_ffh_cstate_enter io_idle xen_safe_halt xen_idle "
	  "xen_hypercall_sched_op tdx_safe_halt apm_cpu_idle cpu_idle cpu_idle_poll do_idle "
	  "cpu_idle_loop cpu_startup_entry cpuidle_enter* cpuidle_coupled_* call_cpuidle "
	  "*_cpuidle_*enter* *_enter_idle* *_enter_*idle_state* psci_cpu_suspend_enter "
	  "imx*_enter_wait cps_nc_enter cpuidle_idle_call arch_cpu_idle arch_idle cpu_do_idle "
	  "cpu_*_do_idle *r4k_wait* check_and_cede_processor r3081_wait r39xx_wait au1k_wait "
	  "rm7k_wait_irqoff psw_idle psw_idle_exit enabled_wait vtime_stop_cpu ppc6xx_idle "
	  "ppc44x_idle e500_idle power4_idle power7_idle idled snooze_loop pseries_lpar_idle "
	  "shared_cede_loop dedicated_cede_loop sh_idle idle_exit ia64_pal_call_static rt305x_wait "
	  "brcm_wait cpu_wait loongson*_wait arch_cpu_idle_* cpu_suspend cpu_resume* psci_enter_* "
	  "qcom_cpu_spc* mvebu_*_cpu_suspend gemini_idle imx3*_idle imx5_pm_idle omap*_pm_idle "
	  "omap_default_idle s3c24*_idle bl_enter_powerdown calxeda_pwrdown_idle "
	  "clps711x_cpuidle_halt exynos_enter_*lowpower " IDLE_FUNCTION },
	/* The tick is held back while interrupts are off, and lands in these. */
	{ ROLE_ENABLES_INTERRUPTS, NULL,
	  "*_unlock_irq *_unlock_irqrestore *_irq_restore *_irq_enable finish_task_switch "
	  "finish_lock_switch do_softirq softirqentry_text_start handle_softirqs native_restore_fl "
	  "handle_IRQ_event" },
	{ ROLE_ENTERS_SOFTIRQ, NULL,
	  "handle_softirqs do_softirq* softirqentry_text_start run_ksoftirqd net_rx_action "
	  "net_tx_action" },
	{ ROLE_ENTERS_IRQ, NULL,
	  "do_IRQ asm_do_IRQ *common_interrupt *sysvec_* *apic_timer_interrupt handle_irq_event* "
	  "gic_handle_irq el1_irq el1_interrupt irq_svc plat_irq_dispatch do_io_irq do_ext_irq "
	  "irq_usr el0_interrupt do_irq handle_riscv_irq" },
	{ ROLE_ENTERS_SYSCALL, NULL,
	  "*do_syscall* entry_SYS* *_syscall_32 system_call* sysenter_* *_sys_call sys_* do_sys_* "
	  "se_sys_* x64_sys_* ia32_sys_* arm64_sys_* s390_sys_* s390x_sys_* riscv_sys_* "
	  "powerpc_sys_* *compat_sys_* el0_svc* ret_fast_syscall syscall_common vector_swi "
	  "handle_sys" },
	{ ROLE_ENTERS_TASK, NULL,
	  "kthread ret_from_fork* ret_from_kernel_thread kernel_thread_helper child_rip "
	  "*exit_to_user_mode* prepare_exit_to_usermode do_notify_resume do_work_pending "
	  "preempt_schedule_irq" },
	{ ROLE_ENTERS_FAULT, NULL,
	  "asm_exc_* page_fault do_page_fault el0_da el0_ia el0t_*_sync* dabt_usr pabt_usr "
	  "do_pgm_check tlb_do_page_fault_*" },
	{ ROLE_PRINTS_SYMBOLS, NULL,
	  "*kallsym* s_show s_next update_iter* get_symbol_offset seq_* vsnprintf format_decode "
	  "number string* widen_string pointer* *strscpy strlcpy" },
	{ ROLE_HANDS_ON, NULL,
	  "nf_hook_slow* nf_iterate *t_do_table nft_do_chain netif_r* napi_gro_* napi_complete* "
	  "gro_normal_* dev_gro_receive *napi_poll napi_threaded_poll* process_backlog "
	  "dev_queue_xmit dev_hard_start_xmit sch_direct_xmit qdisc_run dev_forward_skb "
	  "tcf_classify ip_rcv* ip_*list_rcv* ip_forward* ip_local_* ip_output ip_finish_output* "
	  "ip_queue_xmit ipv6_*rcv ip6_*output* ip6_forward ip6_input* ip6_xmit br_handle_frame* "
	  "call_timer_fn hrtimer_run_queues tasklet_action* process_one_work irq_thread*" },
#if IS_FULL_BUILD
	{ ROLE_READS_HISTOGRAM, NULL,
	  "smp_call_function* on_each_cpu* read_profile profile_flip_buffers" },
	/* A Xen PV guest makes every hypercall here, the one that halts it included. */
	{ ROLE_MAY_IDLE, NULL, "hypercall_page xen_hypercall_pv" },
	{ ROLE_SERVES_CALLER, "copy",
	  "memcpy* memmove* memset* bzero memzero mmioset mmiocpy copy_user* copy_*_user* "
	  "copy_page copy_page_* clear_page clear_page_* clear_user* *_copy_to_user* "
	  "*_copy_from_user* *_copy_user* *_clear_user* rep_movs_* rep_stos_* csum_partial* "
	  "do_csum csum_and_copy_* copy_to_iter copy_from_iter* copyin copyout get_user_* "
	  "put_user_* strncpy_from_user strnlen_user both_aligned src_unaligned_dst_aligned "
	  "pi_mem* fast_clear_page fast_copy_page mmx_*_page memcmp memchr* bcmp strcmp strncmp "
	  "strcpy strncpy strlcpy *strscpy strlen strnlen strchr pi_str* arm_copy_*_user copy_mc_* "
	  "csum_tcpudp* csum_ipv6_magic pi_*_page strncpy_from_user_asm strnlen_user_asm rmemcpy "
	  "strrchr" },
	{ ROLE_HELPS, NULL,
	  "kmem_cache_* kmalloc* kfree kvfree kvmalloc* *slab* xas_* xa_* mas_* mt_* radix_tree_* "
	  "rb_* idr_* list_*_valid* *siphash* jhash* crc32* find_*_bit local_bh_* rcu_read_* "
	  "preempt_count_* refcount_* vsnprintf format_decode number string put_dec* "
	  "x86_indirect_* x86_return_thunk srso_* its_return_thunk retbleed_* delay delay_* udelay "
	  "const_udelay loop_delay div*i3 udiv* do_div64" },
	{ ROLE_LOGS, NULL,
	  "*printk* console_* *_console_* nf_log_* nft_log_* *ipt_log_* log_tg dump_ipv*_packet "
	  "wait_for_xmitr wait_for_lsr *_serial_in *_serial_out prb_reserve* prb_read* prb_commit "
	  "desc_read* log_store fbcon_*" },
	{ ROLE_FILTERS_BRIDGE, NULL, "br_nf_* br_validate_ipv* nf_bridge_* ip_sabotage_in brnf_*" },
	{ ROLE_STARTS_FLOW, NULL,
	  "init_conntrack *_conntrack_alloc nf_conntrack_confirm ip_conntrack_confirm "
	  "nf_conntrack_hash_insert* nf_nat_setup_info ip_nat_setup_info *unique_tuple "
	  "nf_nat_used_tuple* *_conntrack_tuple_taken hash_by_src find_appropriate_src "
	  "nf_nat_masquerade_* nft_masq_* masquerade_tg* nf_ct_ext_add nf_ct_helper_ext_add "
	  "nf_ct_delete* nf_ct_gc_expired *_conntrack_free destroy_conntrack nf_ct_destroy "
	  "nf_nat_cleanup_conntrack nf_ct_*_ext_add nf_ct_find_expectation nf_ct_try_assign_helper "
	  "nf_nat_alloc_null_binding nf_conntrack_double_lock early_drop" },
	{ ROLE_PAGES, NULL,
	  "handle_mm_fault handle_pte_fault do_*_fault do_fault do_anonymous_page do_swap_page "
	  "do_wp_page *page_fault filemap_fault filemap_map_pages *try_to_free_*pages shrink_* "
	  "*kswapd* balance_pgdat compact_zone* out_of_memory squashfs_read* squashfs_decompress "
	  "squashfs_xz_* lzma_main xz_dec_* jffs2_*read*" },
	{ ROLE_SAVES_FPU, NULL,
	  "kernel_fpu_* irq_fpu_usable math_state_restore fpu_save* *fpregs_* *_fpstate* "
	  "unlazy_fpu kernel_neon_* fpsimd_*_state fpsimd_save* vfp_save_state" },
	{ ROLE_CLASSIFIES, NULL,
	  "*_classify tc_classify_compat fl_lookup* fl_mask_lookup tcf_em_*" },
	{ ROLE_TAPS_PACKETS, NULL,
	  "packet_rcv* tpacket_* dev_queue_xmit_nit packet_recvmsg packet_poll packet_*_frame "
	  "prb_*_block* prb_fill_* run_filter" },
	{ ROLE_DOES_OFFLOADS_WORK, NULL,
	  "skb_checksum* skb_copy_and_csum_* skb_segment* *gso_segment csum_partial* do_csum" },
	{ ROLE_IS_HOUSEKEEPING, NULL,
	  "*_worker *_work *_work_fn *_workfn *_work_func *_cleanup *_gc *_gc_* *garbage_collect* "
	  "*_walk *_seq_next *_get_next" },
	{ ROLE_IS_FAST_CIPHER, NULL,
	  "aesni_* aes_gcm_* *_avx* *_ssse3* *_sse2* *_neon* *_ce_* ce_* *_vaes* *_ni_* clmul_* "
	  "*_mips *_arm *_x86_64* octeon_*" },
	{ ROLE_WAITS_FOR_LOCK, NULL,
	  "*queued_*_lock* ia64_spinlock_contention* *_spin_on_owner osq_lock text.lock* "
	  "stext_lock *_lock_failed "
	  "*spin_lock *spin_lock_bh *spin_lock_irq *spin_lock_irqsave *spin_lock_wait "
	  "*raw_read_lock* *raw_write_lock* read_lock* write_lock* pv_wait_* kvm_wait" },
	{ ROLE_UNLOCKS, NULL, "*spin_unlock* *raw_read_unlock* *raw_write_unlock*" },
	{ ROLE_READS_SLOW_CLOCK, NULL,
	  "read_hpet hpet_readl acpi_pm_read* pit_read do_slow_gettimeoffset get_offset_pit" },
	{ ROLE_TRACKS_CONNECTIONS, NULL, "*conntrack* *nf_ct_*" },
#endif
	{ 0, NULL, NULL },
};

uint64_t busy_ticks(const struct profile *profile)
{
	uint64_t busy = 0;

	for (size_t i = 0; i < profile->function_count; i++)
		busy += function_is_idle(&profile->functions[i]) ? 0 : profile->functions[i].ticks;
	return busy;
}

bool estimate_idle_hypercalls(const struct profile *profile, unsigned *percent)
{
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	uint64_t idle_ms =
		(grid_column_sum(cpus, CPU_IDLE) + grid_column_sum(cpus, CPU_IOWAIT)) * USER_HZ_MS;
	uint64_t kernel_ms = 0, doubtful = 0, certain = 0, due;

	for (size_t row = 0; row < cpus->labels.count; row++)
		kernel_ms += cpu_kernel_ms(&cpus->rows[row]);
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];

		if (function->roles & ROLE_MAY_IDLE)
			doubtful += function->ticks;
		else if (!function_is_idle(function))
			certain += function->ticks;
	}
	/* The busy ticks that no other function accounts for must be among them. */
	due = profile->facts.period_ns && profile->facts.span == SPAN_WINDOW
		      ? scale(kernel_ms, 1000000, profile->facts.period_ns)
		      : scale(doubtful + certain, kernel_ms, kernel_ms + idle_ms);
	*percent = 100 - percent_of(due - min_u64(due, certain), doubtful);
	return kernel_ms + idle_ms > 0;
}
