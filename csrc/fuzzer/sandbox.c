/* sandbox.c: keeps a method such as -removeFileAtPath: from acting on the fuzzer's made-up paths.
 *
 * It guards against accidents, and not against hostile code. */
#include "fuzzer/process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* Newer calls than these headers know are refused, and the C library falls back on older ones. */
enum { FIRST_UNKNOWN_CALL = 451, IO_URING_SETUP = 425, OPENAT2 = 437 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define FAIL_WITH(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define REFUSE(call, error) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), FAIL_WITH(error)
#define NO_CHANGE(name) REFUSE(SYS_##name, EROFS)
#define ONLY_TO_READ(name, flags_argument)                                                         \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 4), LOAD(args[flags_argument]),             \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0, 1),         \
        FAIL_WITH(EROFS), ALLOW

static struct sock_filter filter[] = {
    LOAD(nr),
    BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
    FAIL_WITH(ENOSYS),
    REFUSE(IO_URING_SETUP, ENOSYS),
    REFUSE(OPENAT2, ENOSYS),
    REFUSE(SYS_socket, EACCES),
    REFUSE(SYS_kill, EPERM),
    ONLY_TO_READ(openat, 2),
    NO_CHANGE(unlinkat),
    NO_CHANGE(renameat),
    NO_CHANGE(renameat2),
    NO_CHANGE(mkdirat),
    NO_CHANGE(mknodat),
    NO_CHANGE(linkat),
    NO_CHANGE(symlinkat),
    NO_CHANGE(truncate),
    NO_CHANGE(fchmod),
    NO_CHANGE(fchmodat),
    NO_CHANGE(fchown),
    NO_CHANGE(fchownat),
    NO_CHANGE(utimensat),
    NO_CHANGE(setxattr),
    NO_CHANGE(lsetxattr),
    NO_CHANGE(fsetxattr),
    NO_CHANGE(removexattr),
    NO_CHANGE(lremovexattr),
    NO_CHANGE(fremovexattr),
#ifdef SYS_open /* AArch64 has none of the older calls */
    ONLY_TO_READ(open, 1),
    NO_CHANGE(creat),
    NO_CHANGE(unlink),
    NO_CHANGE(rename),
    NO_CHANGE(mkdir),
    NO_CHANGE(rmdir),
    NO_CHANGE(mknod),
    NO_CHANGE(link),
    NO_CHANGE(symlink),
    NO_CHANGE(chmod),
    NO_CHANGE(chown),
    NO_CHANGE(lchown),
    NO_CHANGE(utime),
    NO_CHANGE(utimes),
    NO_CHANGE(futimesat),
#endif
    ALLOW,
};

bool sandbox_enter(void)
{
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
