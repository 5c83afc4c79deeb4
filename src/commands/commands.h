/* The commands. Each returns the exit status. */
#ifndef KTICKS_COMMANDS_COMMANDS_H
#define KTICKS_COMMANDS_COMMANDS_H

#include "cli/run.h"

/* Ends with a NULL name. */
extern const struct command commands[];

int command_report(struct run *run);
int command_save(struct run *run);
int command_merge(struct run *run);
int command_compare(struct run *run);
void explain_share(struct text *help);
int command_watch(struct run *run);
int command_log(struct run *run);
int command_modules(struct run *run);
int command_annotate(struct run *run);
int command_triage(struct run *run);
int command_check(struct run *run);
int command_enable(struct run *run);
int command_reset(struct run *run);
int command_readprofile(struct run *run);
int command_help(struct run *run);

/* NULL if there is none. */
const struct command *find_command(const char *name);
/* With no command, the list of `all`. */
int show_help(struct run *run, const struct command *all, const struct command *command);
extern const char readprofile_help[];
/* Only the small build has this. It fails if the command line asks for what that build lacks. */
bool check_small_build(struct run *run);

#endif
