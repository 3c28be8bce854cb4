//go:build (linux || darwin) && (amd64 || arm64 || ppc64le || riscv64 || loong64)
// +build linux darwin
// +build amd64 arm64 ppc64le riscv64 loong64

package ring

import (
	"syscall"
	"unsafe"
)

const (
	covlensCreate    = syscall.O_CREAT | syscall.O_EXCL | syscall.O_CLOEXEC
	covlensReadWrite = syscall.PROT_READ | syscall.PROT_WRITE
)

var (
	covlensLog int
	// The first byte of the .hits file.
	covlensLossMark *byte
)

func covlensReadStart(path string) string {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(file)
	text := make([]byte, 16<<10)
	size, err := syscall.Read(file, text)
	if err != nil {
		return ""
	}
	return string(text[:size])
}

// CovlensExists looks for a file without that counting as a read.
func CovlensExists(path string) bool {
	return syscall.Access(path, 0) == nil
}

// Process ids repeat, so this takes the first name that is free.
func covlensOpenLog(run *CovlensRun) bool {
	for attempt := 0; ; attempt++ {
		run.Name = "go-" + covlensDecimal(syscall.Getpid()) + "-" + covlensDecimal(attempt)
		path := run.Folder + "/" + run.Name + ".log"
		log, err := syscall.Open(path, covlensCreate|syscall.O_WRONLY|syscall.O_APPEND, 0666)
		if err != syscall.EEXIST {
			covlensLog = log
			return err == nil
		}
	}
}

// CovlensWrite appends whole lines to the log.
//
//go:norace
func CovlensWrite(lines string) {
	if !covlensWriteAll(covlensLog, []byte(lines)) && covlensLossMark != nil {
		*covlensLossMark = 1
	}
}

func covlensWriteAll(file int, data []byte) bool {
	for len(data) > 0 {
		written, err := syscall.Write(file, data)
		if err == nil {
			data = data[written:]
		} else if err != syscall.EINTR {
			return false
		}
	}
	return true
}

// The file is written in full, since a store to a hole on a full disk would kill the program.
func covlensCreateWith(path string, content []byte) (file int, ok bool) {
	file, err := syscall.Open(path, covlensCreate|syscall.O_RDWR, 0666)
	if err == nil && !covlensWriteAll(file, content) {
		syscall.Close(file)
		return 0, false
	}
	return file, err == nil
}

func covlensMapHits(path string) bool {
	// The file starts on a page, and its first 8 bytes are no slots.
	page := syscall.Getpagesize()
	address := uintptr(unsafe.Pointer(&CovlensMemory.Hits))
	covlensSlotShift = 8 + int((address-8)%uintptr(page))
	start := &CovlensMemory.before[covlensMargin-covlensSlotShift]

	content := append(make([]byte, covlensSlotShift), CovlensMemory.Hits[:]...)
	file, ok := covlensCreateWith(path, content)
	if !ok {
		return false
	}
	defer syscall.Close(file)
	_, _, failure := syscall.Syscall6(syscall.SYS_MMAP, uintptr(unsafe.Pointer(start)),
		uintptr(len(content)), covlensReadWrite, syscall.MAP_SHARED|syscall.MAP_FIXED,
		uintptr(file), 0)
	covlensLossMark = start
	return failure == 0
}

func covlensMapCounts(path string) bool {
	size := 8 * (covlensSlotShift + covlensCapacity)
	file, ok := covlensCreateWith(path, make([]byte, size))
	if !ok {
		return false
	}
	defer syscall.Close(file)
	memory, err := syscall.Mmap(file, 0, size, covlensReadWrite, syscall.MAP_SHARED)
	if err == nil {
		covlensCounts = (*[covlensCapacity]uint64)(unsafe.Pointer(&memory[8*covlensSlotShift]))
	}
	return err == nil
}
