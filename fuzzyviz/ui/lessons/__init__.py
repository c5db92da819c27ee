"""What the Lessons page needs beside the course itself."""
