package settings

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
)

func resolveTLS(in Input) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: in.InsecureSkipVerify} // The user's choice.
	if authority := cleanPEM(in.CACertificate); len(authority) > 0 {
		pool, err := x509.SystemCertPool()
		if err != nil {
			pool = x509.NewCertPool()
		}
		if !pool.AppendCertsFromPEM(authority) {
			return nil, errors.New("`ca_certificate` holds no certificate: give the PEM text, not a file name")
		}
		config.RootCAs = pool
	}
	certificate, key := cleanPEM(in.ClientCertificate), cleanPEM(in.ClientKey)
	if (len(certificate) == 0) != (len(key) == 0) {
		return nil, errors.New("`client_certificate` and `client_key` go together: set both or neither")
	}
	if len(certificate) > 0 {
		pair, err := tls.X509KeyPair(certificate, key)
		if err != nil {
			return nil, fmt.Errorf(
				"`client_certificate` and `client_key` must be the PEM text of a certificate and its unencrypted key: %w",
				err,
			)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// cleanPEM undoes the indentation that PEM text picks up inside a program.
func cleanPEM(text string) []byte {
	var clean []byte
	for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))) {
		clean = append(append(clean, strings.TrimSpace(line)...), '\n')
	}
	return clean
}
