// SPDX-License-Identifier: GPL-2.0-only
/* A conduit's end in Dom0, as a file. */
#include "conduit.h"

#include <linux/anon_inodes.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uio.h>
#include <xen/events.h>

#include "hypercall.h"

struct call {
	struct conduit_end end;
	wait_queue_head_t wait;
	struct noxs_stream stream;
	struct mutex locks[2]; /* for readers, and for writers */
	int irq;
	/* An event is acknowledged only once somebody looks for more, so a storm wakes nobody. */
	atomic_t is_masked;
	u32 progress; /* our two indices, as they were then. The peer could fake its own */
};

static void tell_process(struct conduit_end *end)
{
	wake_up_interruptible(&container_of(end, struct call, end)->wait);
}

static irqreturn_t on_event(int irq, void *data)
{
	struct call *call = data;

	atomic_set(&call->is_masked, 1);
	wake_up_interruptible(&call->wait);
	return IRQ_HANDLED;
}

static void unmask(struct call *call)
{
	u32 progress;

	if (!atomic_xchg(&call->is_masked, 0))
		return;
	progress = READ_ONCE(call->stream.produced) + READ_ONCE(call->stream.consumed);
	xen_irq_lateeoi(call->irq,
			xchg(&call->progress, progress) == progress ? XEN_EOI_FLAG_SPURIOUS : 0);
}

static bool has_ended(struct call *call)
{
	return smp_load_acquire(&call->end.state) != NOXS_CONDUIT_OPEN;
}

static bool is_ready(struct call *call, bool is_writing)
{
	unmask(call);
	return has_ended(call) || noxs_stream_poll(&call->stream, is_writing);
}

static ssize_t copy(struct call *call, struct iov_iter *bytes, bool is_writing)
{
	/* In this order, so that the peer's last bytes come before its end. */
	bool is_over = has_ended(call);
	struct noxs_stream *stream = &call->stream;
	int left = is_writing ? noxs_stream_room(stream) : noxs_stream_filled(stream);
	ssize_t total = 0;

	if (is_over && is_writing)
		return -EPIPE;
	if (left <= 0)
		return left ? -EPROTO : is_over ? 0 : -EAGAIN;
	while (left && iov_iter_count(bytes)) {
		u32 size = left;
		void *piece = noxs_stream_piece(stream, is_writing, &size);

		size = is_writing ? copy_from_iter(piece, size, bytes) :
				    copy_to_iter(piece, size, bytes);
		if (!size)
			return total ?: -EFAULT;
		if (noxs_stream_advance(stream, is_writing, size) && call->irq > 0)
			notify_remote_via_irq(call->irq);
		total += size;
		left -= size;
	}
	/* With EPOLLET, whoever has read all waits for a wake-up without another poll. */
	if (!left && !is_writing && is_ready(call, false))
		wake_up_interruptible(&call->wait);
	return total;
}

/* As on a socket, a blocking write goes on until all is written. */
static ssize_t transfer(struct file *file, struct iov_iter *bytes, bool is_writing)
{
	struct call *call = file->private_data;
	ssize_t total = 0, size = 0;

	while (iov_iter_count(bytes)) {
		if (mutex_lock_interruptible(&call->locks[is_writing]))
			return total ?: -ERESTARTSYS;
		size = copy(call, bytes, is_writing);
		mutex_unlock(&call->locks[is_writing]);
		if (size > 0 && is_writing) {
			total += size;
			cond_resched();
		} else if (size != -EAGAIN) {
			break;
		} else if (file->f_flags & O_NONBLOCK) {
			if (!is_ready(call, is_writing))
				break;
		} else if (wait_event_interruptible(call->wait, is_ready(call, is_writing))) {
			return total ?: -ERESTARTSYS;
		}
		if (signal_pending(current))
			return total ?: -ERESTARTSYS;
	}
	return total ?: size;
}

static ssize_t call_read(struct kiocb *request, struct iov_iter *bytes)
{
	return transfer(request->ki_filp, bytes, false);
}

static ssize_t call_write(struct kiocb *request, struct iov_iter *bytes)
{
	return transfer(request->ki_filp, bytes, true);
}

static __poll_t call_poll(struct file *file, poll_table *table)
{
	struct call *call = file->private_data;

	poll_wait(file, &call->wait, table);
	return (is_ready(call, false) ? EPOLLIN | EPOLLRDNORM : 0) |
	       (is_ready(call, true) ? EPOLLOUT | EPOLLWRNORM : 0) |
	       (has_ended(call) ? EPOLLHUP : 0);
}

static void free_call(struct call *call)
{
	if (call->irq > 0)
		unbind_from_irqhandler(call->irq, call);
	mutex_lock(&conduit_lock);
	conduit_hang_up(&call->end);
	conduit_pages_detach(&call->end);
	mutex_unlock(&conduit_lock);
	kfree(call);
}

static int call_release(struct inode *inode, struct file *file)
{
	free_call(file->private_data);
	return 0;
}

static const struct file_operations call_operations = {
	.owner = THIS_MODULE,
	.release = call_release,
	.read_iter = call_read,
	.write_iter = call_write,
	.poll = call_poll,
};

static int listen_to(struct call *call, evtchn_port_t port)
{
	call->irq = bind_evtchn_to_irqhandler_lateeoi(port, on_event, 0, "conduit", call);
	if (call->irq < 0)
		xen_evtchn_close(port);
	return min(call->irq, 0);
}

static void take_pages(struct call *call)
{
	call->stream.shared = conduit_pages_address(&call->end);
	call->stream.order = conduit_pages_order(&call->end);
}

/* If the port is wrong or has been closed, the stream holds only what was written so far. */
static int bind_port(struct call *call)
{
	struct evtchn_bind_interdomain bind = { .remote_dom = call->end.peer_domid,
						.remote_port = call->end.peer_port };

	if (has_ended(call) || HYPERVISOR_event_channel_op(EVTCHNOP_bind_interdomain, &bind)) {
		conduit_hang_up(&call->end);
		call->end.state = NOXS_CONDUIT_ENDED;
		return 0;
	}
	return listen_to(call, bind.local_port);
}

static int take_answer(struct call *call, long time_left)
{
	switch (call->end.state) {
	case NOXS_CONDUIT_OPEN:
	case NOXS_CONDUIT_ENDED:
		take_pages(call);
		return bind_port(call);
	case NOXS_CONDUIT_WAITING:
		conduit_hang_up(&call->end);
		/* The caller works out what is left of its time, so the call must not restart. */
		return time_left < 0 ? -EINTR : -ETIMEDOUT;
	case NOXS_CONDUIT_BUSY:
		return -ENOBUFS;
	default:
		return -ECONNREFUSED;
	}
}

static struct call *new_call(void)
{
	struct call *call = kzalloc(sizeof(*call), GFP_KERNEL_ACCOUNT);

	if (!call)
		return NULL;
	call->end.tell = tell_process;
	init_waitqueue_head(&call->wait);
	mutex_init(&call->locks[0]);
	mutex_init(&call->locks[1]);
	return call;
}

static int as_file(struct call *call, int result)
{
	if (!result)
		result = anon_inode_getfd("[conduit]", &call_operations, call, O_RDWR | O_CLOEXEC);
	if (result < 0)
		free_call(call);
	return result;
}

static int answer(struct call *call, struct conduit_name *name)
{
	struct evtchn_alloc_unbound unbound = { .dom = DOMID_SELF };
	int err;

	conduit_take_caller(&call->end, name);
	if (call->end.state != NOXS_CONDUIT_OPEN)
		return -EAGAIN;
	call->stream.side = 1;
	take_pages(call);
	unbound.remote_dom = call->end.peer_domid;
	err = HYPERVISOR_event_channel_op(EVTCHNOP_alloc_unbound, &unbound);
	if (!err)
		err = listen_to(call, unbound.port);
	if (!err)
		conduit_confirm(&call->end, unbound.port);
	return err;
}

int conduit_accept(struct conduit_name *name)
{
	struct call *call = new_call();
	int result;

	if (!call)
		return -ENOMEM;
	mutex_lock(&conduit_lock);
	result = answer(call, name);
	mutex_unlock(&conduit_lock);
	return as_file(call, result);
}

int conduit_connect(const struct noxs_ioc_conduit *request, long timeout)
{
	struct call *call = new_call();
	struct conduit_name *name = call ? conduit_name_for(request) : ERR_PTR(-ENOMEM);
	int result;

	if (IS_ERR(name)) {
		kfree(call);
		return PTR_ERR(name);
	}
	mutex_lock(&conduit_lock);
	conduit_wait_for_peer(&call->end, name, true);
	conduit_name_put(name);
	mutex_unlock(&conduit_lock);
	timeout = wait_event_interruptible_timeout(
		call->wait, READ_ONCE(call->end.state) != NOXS_CONDUIT_WAITING, timeout);
	mutex_lock(&conduit_lock);
	result = take_answer(call, timeout);
	mutex_unlock(&conduit_lock);
	return as_file(call, result);
}
