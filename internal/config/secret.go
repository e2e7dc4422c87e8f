package config

import (
	"path/filepath"
	"slices"
	"strings"
)

// Secrets gives, by name, the variables and the environment variables in the settings whose names say that they are secret.
func (c *Config) Secrets() map[string]string {
	secrets, written := map[string]string{}, ""
	for name, value := range c.env {
		// Among a project's variables, a token is as likely to be a coin or a word.
		if !soundsSecret(name) && !strings.HasSuffix(strings.ToLower(name), "token") && !strings.HasPrefix(name, "DBT_ENV_SECRET") {
			continue
		}
		if written == "" {
			written = c.written()
		}
		if c.based || strings.Contains(written, name) {
			secrets[name] = value
		}
	}
	for _, gateway := range c.Gateways {
		for name, value := range gateway.Variables {
			if text, ok := value.(string); ok && soundsSecret(name) {
				secrets[strings.TrimPrefix(gateway.Name+".", ".")+name] = text
			}
		}
	}
	return secrets
}

func soundsSecret(name string) bool {
	name = strings.ToLower(name)
	endings := []string{"password", "passwd", "passphrase", "_pass", "_pwd", "secret", "credentials", "api_key", "apikey", "access_key", "private_key", "secret_key", "access_token", "auth_token", "api_token"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// written is the text of the files of settings before anything in it is expanded.
func (c *Config) written() (all string) {
	for _, folder := range append(personalFolders(c.env), c.Dir) {
		for _, name := range []string{projectFile, "config.yml", "config.py"} {
			text, _ := readText(filepath.Join(folder, name), maxFileBytes) // Load has reported those that exist and cannot be read
			all += text
		}
	}
	return all
}
