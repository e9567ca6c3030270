// A webcam for GEM's V4L2 plugin, loaded with LD_PRELOAD in place of libv4l2.
//
// /dev/video0 exists while the file that $MOCK_CAMERA names does, and no other camera ever exists.
// The file is the picture: 320 x 240 grey bytes, with the top row first. As with a real camera, a
// device that was unplugged stays dead until it is opened again.
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WIDTH = 320, HEIGHT = 240, FRAME_MICROSECONDS = 5000, FAILURE_MICROSECONDS = 200000 };

static unsigned char picture[WIDTH * HEIGHT];
static bool was_unplugged;

static const char *real_path(const char *path) {
    const char *file = getenv("MOCK_CAMERA");
    if (file && strcmp(path, "/dev/video0") == 0) {
        return file;
    }
    return strncmp(path, "/dev/video", strlen("/dev/video")) == 0 ? "" : path;
}

// Pd's [file] asks this way whether the device exists.
int stat(const char *file, struct stat *buf) {
    return fstatat(AT_FDCWD, real_path(file), buf, 0);
}

// The plugin insists on a character device.
int v4l2_open(const char *path, int flags, ...) {
    was_unplugged = access(real_path(path), R_OK) != 0;
    return was_unplugged ? -1 : open("/dev/null", flags);
}

int v4l2_close(int device) {
    return close(device);
}

void *v4l2_mmap(void) {
    return picture;
}

int v4l2_munmap(void) {
    return 0;
}

// Failures are slow, since GEM prints an error after a thousand, which would race with the test.
static int capture(struct v4l2_buffer *buffer) {
    usleep(was_unplugged ? FAILURE_MICROSECONDS : FRAME_MICROSECONDS);
    int file = open(real_path("/dev/video0"), O_RDONLY);
    was_unplugged = was_unplugged || file < 0;
    if (!was_unplugged && read(file, picture, sizeof picture) == sizeof picture) {
        buffer->bytesused = sizeof picture;
    }
    if (file >= 0) {
        close(file);
    }
    errno = ENODEV;
    return was_unplugged ? -1 : 0;
}

int v4l2_ioctl(int device, unsigned long request, void *argument) {
    (void)device;
    switch ((uint32_t)request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument =
            (struct v4l2_capability){.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)argument)->fmt.pix = (struct v4l2_pix_format){
            WIDTH, HEIGHT, V4L2_PIX_FMT_GREY, .bytesperline = WIDTH, .sizeimage = sizeof picture};
        return 0;
    case VIDIOC_DQBUF:
        return capture(argument);
    case VIDIOC_REQBUFS:
    case VIDIOC_QUERYBUF:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        return 0;
    default:
        errno = EINVAL;
        return -1;
    }
}
