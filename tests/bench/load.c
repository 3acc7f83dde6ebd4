// The load generator's inner loop, which Python is too slow for. load.py seats the sockets and calls `play`.
//
// It knows no protocol. A command is a ready-made frame with two tags in it, "^U" and "^A", each followed by eight
// digits that are filled in here. The first comes back to the whole table in an update, the second in the answer.
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define TAG 10
#define PLAYERS 5
#define MOST (1 << 22)

struct client { uint64_t digest; int heard, kept; char tail[TAG]; };
struct command { double sent; int sender, awaited; };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static struct command commands[MOST];
static int *sockets, *sent_at_table, seats, sent, finished, failed, length;
static char *frame;
static double *waits, again_until;

static void send_one(int sender, double at) {
  if (sent == MOST) return;
  char digits[16];
  sprintf(digits, "%08d", sent);
  memcpy((char *)memmem(frame, length, "^U", 2) + 2, digits, 8);
  memcpy((char *)memmem(frame, length, "^A", 2) + 2, digits, 8);
  commands[sent++] = (struct command){at, sender, seats + 1};
  sent_at_table[sender / seats]++;
  failed |= send(sockets[sender], frame, length, MSG_NOSIGNAL) != length;
}

static void hear(struct client *client, int number) {
  static char buffer[1 << 18];
  memcpy(buffer, client->tail, client->kept);
  long size = recv(sockets[number], buffer + client->kept, sizeof buffer - TAG, MSG_DONTWAIT);
  if (size <= 0) { failed = 1; return; }
  char *end = buffer + client->kept + size, *at = buffer;
  for (; (at = memchr(at, '^', end - at)) && end - at >= TAG; at++) {
    int id = 0, place = 2;
    for (; place < TAG && at[place] >= '0' && at[place] <= '9'; place++) id = id * 10 + at[place] - '0';
    if (place < TAG || (at[1] != 'U' && at[1] != 'A') || id >= sent) continue;
    struct command *command = &commands[id];
    if (at[1] == 'U') client->heard++, client->digest = client->digest * 1000003 + id;
    failed |= at[1] == 'A' ? command->sender != number : command->sender / seats != number / seats;
    if (--command->awaited) continue;
    double time = now();
    waits[finished++] = time - command->sent;
    if (time < again_until) send_one(command->sender, time);
  }
  // A tag may be cut in two by the end of a read.
  if ((client->kept = at ? end - at : 0)) memcpy(client->tail, at, client->kept);
}

// Sockets come table by table: the GM's, five players', then spectators'. With a `rate`, commands go out evenly and
// are timed from when they were due. Without, `in_flight` players a table each send again once everyone has heard.
// Returns how many commands there were, or -1 unless each table's clients all heard all its updates in one order.
// Ids go on rising from one call to the next, since a server may remember them.
int play(int *all, int tables, int size, char *text, int text_length, int in_flight, double rate, double seconds,
         double *times) {
  int count = tables * size, poll = epoll_create1(0), first = sent;
  struct client *clients = calloc(count, sizeof *clients);
  sockets = all, seats = size, frame = text, length = text_length, waits = times, finished = failed = 0;
  sent_at_table = calloc(tables, sizeof(int));
  for (int n = 0; n < count; n++) epoll_ctl(poll, EPOLL_CTL_ADD, all[n], &(struct epoll_event){EPOLLIN, {.u32 = n}});

  double due = now(), stop = due + seconds;
  again_until = rate ? 0 : stop;
  for (int n = 0; n < tables * in_flight; n++) send_one(n % tables * size + 1 + n / tables, now());
  for (double time; !failed && ((time = now()) < stop || finished < sent - first);) {
    for (; rate && due <= time && due < stop; due += 1 / rate) send_one(rand() % tables * size + 1 + rand() % PLAYERS, due);
    // It never sleeps, so that no server is charged for waking it.
    struct epoll_event ready[512];
    for (int n = 0, some = epoll_wait(poll, ready, 512, 0); n < some; n++) hear(&clients[ready[n].data.u32], ready[n].data.u32);
    failed |= time > stop + 30;
  }
  for (int n = 0; n < count; n++)
    failed |= clients[n].heard != sent_at_table[n / size] || clients[n].digest != clients[n - n % size].digest;
  close(poll), free(clients), free(sent_at_table);
  return failed ? -1 : finished;
}
