/* A knight bumps into a bat and walks on to a chest. The game prints what each
 * of its systems does as a Hitstop trace. It has a bug; see README.md. */
#include <math.h>
#include <stdio.h>

#define DT (1.0f / 60)

/* x and y are the top-left corner. */
typedef struct {
    const char *name;
    float x, y, w, h;
    int heavy;
    float kick, kick_left; /* a knockback's speed along x, and its time */
} Actor;

enum { KNIGHT, BAT, CHEST, ACTORS };

static Actor actors[ACTORS] = {
    {"knight", 40, 100, 16, 16, 0, 0, 0},
    {"bat", 90, 100, 16, 16, 0, 0, 0},
    {"chest", 200, 96, 48, 24, 1, 0, 0},
};

/* ---- The trace: a header, then one line for each system. ---- */

static FILE *trace;
static int frame;

static void trace_header(void) {
    fprintf(trace, "{\"trace\": 1, \"tickRate\": 60, \"roles\": {\"label\": \"Name\", \"position\": \"Box\", "
                   "\"size\": \"Box\", \"anchor\": \"min\", \"solid\": \"Heavy\", "
                   "\"knockbackVelocity\": \"Kick.speed\", \"knockbackTime\": \"Kick.left\"}}\n");
}

/* Printing every actor every time is fine: the reader works out what changed. */
static void trace_actors(const char *system) {
    fprintf(trace, "{\"frame\": %d, \"system\": \"%s\", \"set\": {", frame, system);
    for (int i = 0; i < ACTORS; i++) {
        const Actor *a = &actors[i];
        fprintf(trace, "%s\"%d\": {\"Name\": \"%s\", \"Box\": {\"x\": %.9g, \"y\": %.9g, \"w\": %g, \"h\": %g}, "
                       "\"Heavy\": %s, \"Kick\": {\"speed\": [%g, 0], \"left\": %.9g}}",
                i ? ", " : "", i, a->name, a->x, a->y, a->w, a->h, a->heavy ? "true" : "false", a->kick, a->kick_left);
    }
    fprintf(trace, "}}\n");
}

/* Adding (push_x, push_y) to a parts it from b. */
static void trace_contact(int a, int b, float push_x, float push_y) {
    fprintf(trace, "{\"frame\": %d, \"system\": \"detect\", \"events\": "
                   "[{\"type\": \"Collision\", \"a\": %d, \"b\": %d, \"mtv\": [%.9g, %.9g]}]}\n",
            frame, a, b, push_x, push_y);
}

/* ---- The game. ---- */

typedef struct { int hit; float x, y; } Push;

static Push overlap(const Actor *a, const Actor *b) {
#ifdef FIXED
    float dx = (a->x + a->w / 2) - (b->x + b->w / 2), dy = (a->y + a->h / 2) - (b->y + b->h / 2);
#else
    float dx = a->x - b->x, dy = a->y - b->y;
#endif
    float depth_x = (a->w + b->w) / 2 - fabsf(dx), depth_y = (a->h + b->h) / 2 - fabsf(dy);
    if (depth_x <= 0 || depth_y <= 0) return (Push){0, 0, 0};
    if (depth_x <= depth_y) return (Push){1, copysignf(depth_x, dx), 0};
    return (Push){1, 0, copysignf(depth_y, dy)};
}

static void move(void) {
    for (int i = 0; i < ACTORS; i++) {
        Actor *a = &actors[i];
        if (a->kick_left > 0) {
            a->x += a->kick * DT;
            a->kick_left = fmaxf(a->kick_left - DT, 0);
        } else if (i == KNIGHT) {
            a->x += 90 * DT;
        } else if (i == BAT && a->kick != 0) {
            a->y -= 60 * DT; /* once hit, it flees */
        }
    }
}

static void respond(Actor *knight, Actor *other, Push push) {
    knight->x += push.x;
    knight->y += push.y;
    if (!other->heavy && knight->kick_left == 0) {
        knight->kick = copysignf(120, push.x);
        other->kick = -knight->kick;
        knight->kick_left = other->kick_left = 0.15f;
    }
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "dungeon.jsonl";
    if (!(trace = fopen(path, "w"))) {
        perror(path);
        return 1;
    }
    trace_header();
    trace_actors("spawn");
    for (frame = 1; frame <= 150; frame++) {
        move();
        trace_actors("move");

        Push pushes[ACTORS] = {{0, 0, 0}};
        for (int i = BAT; i < ACTORS; i++) {
            pushes[i] = overlap(&actors[KNIGHT], &actors[i]);
            if (pushes[i].hit) trace_contact(KNIGHT, i, pushes[i].x, pushes[i].y);
        }

        for (int i = BAT; i < ACTORS; i++) {
            if (pushes[i].hit) respond(&actors[KNIGHT], &actors[i], pushes[i]);
        }
        trace_actors("respond");
        fflush(trace); /* so that the inspector can follow the game */
    }
    if (ferror(trace) || fclose(trace)) {
        perror(path);
        return 1;
    }
    return 0;
}
