from tests.speech.fixtures import no_device, sink, sound_server, voice_home

__all__ = ["no_device", "sink", "sound_server", "voice_home"]
