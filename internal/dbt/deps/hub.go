package deps

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// maxBytes limits an answer of the hub, and a package once unpacked.
const maxBytes = 512 << 20

func withoutCredentials(text string) string {
	return regexp.MustCompile(`://[^/@\s]*@`).ReplaceAllString(text, "://")
}

func get(ctx context.Context, address string, read func(io.Reader) error) (err error) {
	defer func() {
		if err != nil {
			err = errors.New(withoutCredentials(address + ": " + err.Error()))
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, response.Body.Close()) }()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return read(io.LimitReader(response.Body, maxBytes))
}

// findInHub chooses the pinned version if it still suits, and else the newest that does.
func findInHub(ctx context.Context, r request, pinned string) (version, address string, err error) {
	var listing struct {
		Versions map[string]struct{ Downloads struct{ Tarball string } }
	}
	hub := strings.TrimSuffix(cmp.Or(os.Getenv("DBT_PACKAGE_HUB_URL"), "https://hub.getdbt.com"), "/")
	name, bounds := r.Text("package"), r.Texts("version")
	if err := get(ctx, hub+"/api/v1/"+name+".json", func(body io.Reader) error { return json.NewDecoder(body).Decode(&listing) }); err != nil {
		return "", "", err
	}
	for candidate := range listing.Versions {
		released := semver.Prerelease(canonical(candidate)) == "" || r.Flag("install_prerelease", false) || slices.Contains(bounds, candidate)
		newer := version == "" || version != pinned && semver.Compare(canonical(candidate), canonical(version)) > 0
		if released && satisfies(candidate, bounds) && (newer || candidate == pinned) {
			version = candidate
		}
	}
	if version == "" {
		return "", "", fmt.Errorf("no version of %s is %s", name, strings.Join(bounds, ", "))
	}
	return version, listing.Versions[version].Downloads.Tarball, nil
}

func canonical(version string) string {
	return "v" + strings.TrimPrefix(strings.TrimSpace(version), "v")
}

// satisfies checks bounds such as >=1.0.0 and 1.2.3.
func satisfies(version string, bounds []string) bool {
	return !slices.ContainsFunc(bounds, func(bound string) bool {
		limit := strings.TrimLeft(bound, "<>= ")
		operator := cmp.Or(strings.TrimSpace(strings.TrimSuffix(bound, limit)), "=")
		return !strings.Contains(operator, []string{"<", "=", ">"}[semver.Compare(canonical(version), canonical(limit))+1])
	})
}

// unpack takes the plain files of an archive, without the one folder that holds them all.
func unpack(ctx context.Context, address, into string) error {
	return get(ctx, address, func(body io.Reader) error {
		plain, err := gzip.NewReader(body)
		if err != nil {
			return err
		}
		archive := tar.NewReader(io.LimitReader(plain, maxBytes))
		for {
			header, err := archive.Next()
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			if header.Typeflag == tar.TypeReg {
				if err := extract(archive, header.Name, into); err != nil {
					return err
				}
			}
		}
	})
}

func extract(content io.Reader, name, into string) error {
	_, inner, _ := strings.Cut(strings.TrimPrefix(name, "./"), "/")
	if !filepath.IsLocal(inner) {
		return fmt.Errorf("the archive holds %s, which is outside its folder", name)
	}
	path := filepath.Join(into, inner)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
